_UNMAPPED_BUT_VALID_ITEM_KEYS = [
    "comment",  # free text
    # Read by the mailer.
    "owner",
]
