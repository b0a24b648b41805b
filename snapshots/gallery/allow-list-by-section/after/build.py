_UNMAPPED_BUT_VALID_ITEM_KEYS = {
    "queues": {"fairshare"},
    "resources": set(),
}
