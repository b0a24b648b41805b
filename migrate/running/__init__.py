"""Running the --verify command: in the repository itself, or in a throwaway copy of it.

Nothing here looks inside a message. That is the job of `builder/`.

    workspace        the tree in which files are changed and the command runs
    process_runner   starts one build, and `processes` ends all that it has started
    tree_copy        makes the copy, and `copy_paths` rewrites the checkout's path in it
    copy_command     adapts the command, and its environment, to the copy
    confinement      has the kernel refuse a write outside the copy
    copy_versions    tells which files a build wrote

docs/proofs.md states the rules for users.
"""
