"""The builder proof: run the repository's own build before and after the edit, and compare.

A "message" is the binary ClusterConfig that the build writes for the controller. Suppose that the
plan gives gpu01 `gpus: 4`. The proof then goes through these modules, in this order:

    builds           makes the builds with `running/`, and finds the messages that they wrote
    decoding         bytes -> {"hosts": [{"name": "gpu01", "resources": [...]}]}
    flatten          that tree -> cells, such as hosts[gpu01].resources[gpus] = (number = 4)
    noise            drops the fields that change by themselves, such as time stamps
    arrival          finds the planned value in its cell
    message_diff     sorts every other change: a harmed live value, or an unexplained difference
    judgement        decides: proved, approvable, or failed

`flatten` is helped by `struct_table`, `identify`, `readings`, `owned_rows`, `inner_lists` and
`counters`, and `arrival` by `sightings`, `homes`, `lookalikes` and `item_forms`. `presence` is the
proof for --check. `conversions` recognizes a resource that is sent in another unit or under another
name, and `unfound` judges one that cannot be seen at all. `string_tables` follows a number to its
text. `matching` does all this for several clusters and messages at once, and `trials` for several
edits. docs/builder.md states the rules for users.

The words of this package:

    item          the fields of one struct, such as (number = 4)
    place         where an item stands, by names and not indexes: hosts[gpu01].resources[gpus]
    cell          the items at one place; nearly always there is just one
    group         the cells at one path of the schema, such as hosts[*].resources[*]
    scope         what is known about that path
    owner         the host and the resource that a cell is about
    naming        which fields of a list's items give their host or resource
    reading       one guess at the naming of a list; the one that finds the most values wins
    directory     the message's own list of hosts or resources, to which numbers may refer
    sample        one value from the YAML files, with its type
    sighting      a sample, together with the cells that should hold it
    home          a group that carries a resource's values
    mirror        a second home that has every one of them too
    form          what the live items of a type look like; a new item is "proper" if it is alike
    qualifier     a flag or an enum beside the value, such as `defined = true`

What can become of a value, or of any other field:

    arrived       the planned value is there, as a proper item                   proved
    altered       its item is there, but with another number or form             can be approved
    unfound       no value of its type can be seen, as in a bitmap               can be approved
    unexplained   some other field has changed                                   can be approved
    lost          others of its type can be seen, but it has no item             fails
    harmed        a host loses, changes or gains a value outside the plan        fails

To excuse a new kind of harmless difference, choose its module by the cause:

    it depends on the clock or the files' text, or is a digest      `noise`
    it repeats a list's length or an item's position                `counters`
    it is a blank, or an empty struct around a new value            `message_diff`

A mistake there gives a false "Proved". So add two rows to tests/test_messages.py: the sound
builder, and the faulty one that looks most like it.
"""
