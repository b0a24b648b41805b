"""The builder proof: run the repository's own build before and after the edit, and compare.

A "message" is the binary ClusterConfig that the build writes for the controller. Suppose that the
plan gives gpu01 `gpus: 4`. The proof then goes through these modules, in this order:

    workspace        runs the command, in the repository or in a copy of it
    builds           makes the builds, and finds the messages that they wrote
    decoding         bytes -> {"hosts": [{"name": "gpu01", "resources": [...]}]}
    flatten          that tree -> cells, such as hosts[gpu01].resources[gpus] = (number = 4)
    noise            drops the fields that change by themselves, such as time stamps
    arrival          finds the planned value in its cell
    message_diff     sorts every other change: a harmed live value, or an unexplained difference
    judgement        decides: proved, approvable, or failed

`flatten` is helped by `struct_table`, `identify`, `readings`, `owned_rows` and `inner_lists`, and
`arrival` by `sightings`, `homes`, `lookalikes` and `item_forms`. `presence` is the proof for
--check. `conversions` recognizes a resource that is sent in another unit or under another name,
and `unfound` judges one that cannot be seen at all. `string_tables` follows a number to its text.
`matching` does all this for several clusters and messages at once, and `trials` for several edits.
docs/builder.md states the rules for users.
"""
