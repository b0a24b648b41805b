_UNMAPPED_BUT_VALID_ITEM_KEYS = {"comment", "resourcemap"}
