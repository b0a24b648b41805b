# No map is overlooked, and the allow-list key goes only when none is left.
- name: a map that is a section of its own
  build: &allows |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"comment", "resourcemap"}
  resources: "resources:\n  - name: gpus\nresourcemap:\n  gpus:\n    - {value: 4, location: [node01]}\n"
  exit: 2
  says: ["resources.yaml:3"]
  then: [{exit: stop}]

- name: a map in a file of another name
  build: *allows
  build_after: &removed |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"comment"}
  then:
    - write: {src/configs/licences.yaml: &pool "resources:\n  - name: seats\n    resourcemap:\n      - {value: 4, location: [all]}\n"}
      exit: stop
      says: [licences.yaml]

- name: an unrelated key of that name is no map
  build: *allows
  build_after: *removed
  files: {deploy/values.yaml: "resourceMap:\n  cpu: 2\n"}

- name: a misspelled key is drift
  then:
    - write: {resources: "resources:\n  - name: gpus\n    resource_map:\n      - {value: 4, location: [node02]}\n"}
      exit: stop
      says: ["resources.yaml:"]

- name: a map under a test folder keeps the key
  build: *allows
  files: &fixture
    clusters/test/resources.yaml: *pool
    clusters/test/hosts.yaml: "hosts:\n  - name: lab01\n"
  says: [clusters/test/resources.yaml, --exclude]

- name: until it is excluded
  build: *allows
  build_after: *removed
  files: *fixture
  args: --exclude clusters/test
  check_args: --exclude clusters/test

- name: a cluster outside a sparse checkout keeps the key
  build: *allows
  files:
    sites/lab/resources.yaml: *pool
    sites/lab/hosts.yaml: "hosts:\n  - name: lab01\n"
  setup: git init -q && git add -A && git -c user.name=t -c user.email=t@example.org commit -qm t && git sparse-checkout set src

- name: a checkout that git cannot read is no clean result
  setup: git init -q && echo '[' >> .git/config
  exit: 2
  says: [git]
  then: [{exit: 2}]

- name: the allow-list in another module
  paths: {build: src/xcecommon/keys.py}
  build: *allows
  build_after: *removed
  files: {src/xcecommon/build.py: "from keys import _UNMAPPED_BUT_VALID_ITEM_KEYS\n"}

- name: commas first
  build: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {
          "release"  # read by the reaper
        , "owner"  # read by the mailer
        , "resourcemap"
    }
  build_after: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {
          "release"  # read by the reaper
        , "owner"  # read by the mailer
    }

- name: a call that is broken over lines
  build: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = (
        types
        .MappingProxyType({"owner": 1, "resourcemap": 2})
    )
  build_after: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = (
        types
        .MappingProxyType({"owner": 1})
    )

- name: the key is named with its section
  build: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"queues.comment", "resources.resourcemap"}
  build_after: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"queues.comment"}
