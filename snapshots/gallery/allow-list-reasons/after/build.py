_UNMAPPED_BUT_VALID_ITEM_KEYS = {
    "fairshare": "read by the reaper",
}
