"""The builder proof: run the repository's own build before and after the edit, and compare.

A message is the binary ClusterConfig that the build writes. An item is the part of a message that
gives one host one resource. A live value is in hosts.yaml already, and a planned value is one that
the migration adds. Each has the type of its resource: Numeric, String or Boolean. The whole proof
is one rule:

    Proved means that the new message is the old one plus one item for each planned value,
    and that each new item looks like the live items of its type.

Suppose that hosts.yaml gives gpu01 `slots: 8`, and that the plan adds `gpus: 4`:

    before   (name = "gpu01", maxJobs = 64, resources = [(name = "slots", number = 8)])
    after    (name = "gpu01", maxJobs = 64, resources = [(name = "slots", number = 8),
                                                         (name = "gpus", number = 4)])

1. Take the items out (`splitting`). That leaves `(name = "gpu01", maxJobs = 64)` in both messages.
   An encoding that is not recognised, such as a bitmap, stays in this rest.
2. Learn what an item looks like (`examples`). The item for slots shows that a Numeric value belongs
   in `hosts[*].resources`, in the field `number`. The new item for gpus is like that.
3. Compare the rest (`differences`), as plain trees. If anything differs, the edited files are built
   once more with an extra comment line. Whatever changes again, such as a time stamp, is ignored.
4. Decide (`comparison`, and then `judgement`). With no difference left, the run is proved. If a
   planned value is lost, or a live one changes, it stops. Any other difference, such as a new
   `maxJobs`, is shown, and the user may approve it.

`--check --verify` has only one message, so it uses step 1 alone (`presence`).

Around these steps, `builds` runs the command, `decoding` reads its files, `matching` tells which
cluster a message is about, and `trials` builds several edits if hosts.yaml does not show how a
host's values are written. docs/proofs.md states the rules for users.

A sound builder that the rule does not fit needs `--approve`. That is intended, and is no reason to
add a rule: every excuse for a harmless difference can also hide a fault.
"""
