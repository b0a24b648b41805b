_UNMAPPED_BUT_VALID_ITEM_KEYS = {
    "resourcemap": "no wire field",
    "fairshare": "read by the reaper",
}
