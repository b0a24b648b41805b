_UNMAPPED_BUT_VALID_ITEM_KEYS = {
      ("queues", "comment")  # free text
}
