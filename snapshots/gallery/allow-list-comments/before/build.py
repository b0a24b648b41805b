_UNMAPPED_BUT_VALID_ITEM_KEYS = [
    "comment",  # free text
    # resourcemap has no wire field.
    "resourcemap",  # dead
    # Read by the mailer.
    "owner",
]
