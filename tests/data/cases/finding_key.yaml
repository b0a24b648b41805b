# Under which key, and in which style, hosts hold their values.
- name: the key is where values already are
  hosts: |
    hosts:
      - name: node01
        resources: [ssd]
        labels: {team: cad}
        resource_values:
          slots: 8
      - name: node03
  key: resource_values

- name: no style to follow
  hosts: &bare |
    hosts:
      - name: node01
      - name: node03
  exit: 2
  says: [--style]

- name: a style from the command line
  hosts: *bare
  args: --style mapping

- name: a style from pyproject
  hosts: *bare
  files:
    pyproject.toml: |
      [tool.resourcemap-migrate]
      style = "records"
      key = "attributes"
  key: attributes

- name: values under a nested key
  hosts: |
    hosts:
      - name: node01
        resources:
          ncpus: 32
          custom:
            slots: 8
      - name: node03
        resources:
          ncpus: 64
  hosts_after: |
    hosts:
      - {name: node01, resources: {ncpus: 32, custom: {slots: 8, gpus: 4}}}
      - {name: node03, resources: {ncpus: 64, custom: {gpus: 2}}}

- name: thresholds are not values
  hosts: |
    hosts:
      - name: node01
        resources: [ssd]
        thresholds: {slots: 2}
      - name: node03
  exit: 2

- name: an empty key that the schema has
  hosts: |
    hosts:
      - name: node01
        extra_resources: []
      - name: node03
        extra_resources: []
  schema: |
    @0xd1c3f2a47b9e8605;
    struct Pair { name @0 :Text; value @1 :UInt32; }
    struct Host { name @0 :Text; extraResources @1 :List(Pair); }
    struct ClusterConfig { hosts @0 :List(Host); }
  args: --style records
  key: extra_resources
  rewrites: 2

- name: the value field of a record is not guessed
  hosts: |
    hosts:
      - name: node01
        resources:
          - {name: os, text: linux}
          - {name: slots, number: 8}
  resources: "resources:\n  - {name: slots, type: Numeric}\n  - {name: os, type: String}\n  - name: gpus\n    type: Numeric\n    resourcemap:\n      - {value: 4, location: [node01]}\n"
  hosts_after: "hosts: [{name: node01, resources: [{name: os, text: linux}, {name: slots, number: 8}, {name: gpus, number: 4}]}]"

- name: an include is not a string of tokens
  hosts: "hosts:\n  - name: node01\n    resources: !include gpu.yaml\n  - name: node03\n    resources: {slots: 8}\n"
  exit: stop
  says: ["hosts.yaml:3"]

- name: a template is not a string of tokens
  hosts: "hosts:\n  - name: node01\n    resources: \"{{ gpu_profile }}\"\n  - name: node03\n    resources: {slots: 8}\n"
  exit: stop
  says: ["hosts.yaml:3"]

- name: a commented-out example shows the style
  hosts: |
    hosts:
      - name: node01
        # limits:
        #   jobs: 4
        # extra:
        #   - name: slots
        #     value: 8
      - name: node03
  key: extra
  hosts_has: ['^    extra:\n      - name: gpus\n        value: 2$']

- name: a key for each type
  args: --server all
  hosts: |
    hosts:
      - name: node01
        features:
          - ssd
        numericResources:
          slots: 8
        stringResources:
          site: cork
      - name: node03
  resources: |
    resources:
      - {name: ssd, type: Boolean}
      - {name: slots, type: Numeric}
      - {name: site, type: String}
      - name: gpus
        type: Numeric
        resourcemap: [{value: 2, location: [node03]}]
      - name: cuda
        type: String
        resourcemap: [{value: 12.10, location: [node03]}]
      - name: ib
        type: Boolean
        resourcemap: [{value: yes, location: [default]}]
  hosts_after: |
    hosts:
      - {name: node01, features: [ssd, ib], numericResources: {slots: 8}, stringResources: {site: cork}}
      - {name: node03, numericResources: {gpus: 2}, stringResources: {cuda: "12.10"}, features: [ib]}

- name: a word is no string of tokens
  hosts: "- {name: node01, resources: gpu_profile}\n- {name: node03, resources: slots=8 a=1}\n"
  exit: 2
  says: [are not evidently a string of tokens]

- name: values as fields of the host
  hosts: "- name: node01\n  slots: 8\n- name: node03\n"
  args: --key .
  hosts_after: "[{name: node01, slots: 8, gpus: 4}, {name: node03, gpus: 2}]"

- name: a nested key under a profile and under the defaults
  hosts: |
    defaults:
      capacity: {cpus: 1, custom: {slots: 1}}
    big: &big
      capacity: {cpus: 64, custom: {slots: 8}}
    hosts:
      - name: node01
        <<: *big
      - name: node02
        <<: *big
      - name: node03
  hosts_after: |
    defaults: {capacity: {cpus: 1, custom: {slots: 1}}}
    big: &big {capacity: {cpus: 64, custom: {slots: 8}}}
    hosts:
      - {name: node01, capacity: {cpus: 64, custom: {slots: 8, gpus: 4}}}
      - {name: node02, <<: *big}
      - {name: node03, capacity: {cpus: 1, custom: {slots: 1, gpus: 2}}}

- name: an option makes no second key beside the real one
  args: --key extras
  exit: 2
  says: [they hold values under resources, --ignore-key resources]

- name: an example under a key that is there
  hosts: "hosts:\n  - name: node01\n    resources:\n      # slots: 8\n  - name: node03\n"

- name: examples that disagree show nothing
  hosts: "# resources: [slots=8]\n\n# extra: {slots: 8}\nhosts: [{name: node01}, {name: node03}]\n"
  exit: 2
  says: [nothing shows how]

- name: a resource's name among other data shows no key
  hosts: "- {name: node01, bmc: {ip: 10.0.0.1, slots: 2}}\n- {name: node03}\n"
  exit: 2
  says: ["under bmc, resources"]

- name: reservations show no key
  hosts: "- {name: node01, resources: [ssd], reserved: {slots: 2}}\n- {name: node03}\n"
  exit: 2
  says: [nothing shows how]

- name: a key that the builder only tolerates holds no values
  build: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"allocated", "resourcemap"}
  hosts: &allocated "hosts:\n  - name: node01\n    allocated: {slots: 2}\n  - name: node03\n"
  exit: stop
  says: [allocated]

- name: a key that the schema contradicts needs the builder
  schema: |
    @0xd1c3f2a47b9e8605;
    struct Value { name @0 :Text; value @1 :Float64; }
    struct Host { name @0 :Text; resources @1 :List(Value); }
    struct ClusterConfig { hosts @0 :List(Host); }
  hosts: *allocated
  exit: stop
  says: [allocated, --verify]

- name: one token shows no separator
  hosts: "hosts:\n  - name: node01\n    gres: \"slots:8\"\n  - name: node03\n"
  exit: stop
  says: [--verify]

- name: a key that is listed for another section still holds values
  build: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"queues": {"resources"}, "hosts": {"owner"}}

- name: of two keys, the one that the builder does not ignore holds values
  build: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {("hosts", "allocated")}
  hosts: "- {name: node01, allocated: {slots: 2}, offers: {slots: 8}}\n- {name: node03}\n"
  key: offers
  rewrites: 2

- name: another host's string shows the separator
  hosts: "- {name: node01, gres: 'slots:8'}\n- {name: node02, gres: 'slots:8,gpus:1'}\n- {name: node03}\n"
  hosts_after: "[{name: node01, gres: 'slots:8,gpus:4'}, {name: node02, gres: 'slots:8,gpus:1'}, {name: node03, gres: 'gpus:2'}]"
  rewrites: 2

- name: an example in a comment shows the separator
  hosts: "- name: node01\n  # gres: slots:8;gpus:1\n  gres: slots:8\n- {name: node03}\n"
  hosts_after: "[{name: node01, gres: 'slots:8;gpus:4'}, {name: node03, gres: 'gpus:2'}]"
  rewrites: 2

- name: the usual key needs the builder too if the schema has only another field
  schema: |
    @0xd1c3f2a47b9e8605;
    struct Value { name @0 :Text; value @1 :Float64; }
    struct Host { name @0 :Text; capacities @1 :List(Value); }
    struct ClusterConfig { hosts @0 :List(Host); }
  exit: stop
  says: [capacities, --verify]

- name: a snapshot of values that stand under two keys
  hosts: |
    hosts:
      - name: node01
        consumables: {slots: 8}
      - name: node03
        attributes: {slots: 8}
  resources: |
    resources:
      - {name: slots, type: Numeric}
  args: --snapshot values.txt
  exit: 2
  says: [hosts hold values under several keys]

- name: a comment above the first key of a nested mapping
  hosts: |
    hosts:
      - name: node01
        resources:
          # slots: 2
          ssd:
      - name: node03
  hosts_after: "hosts: [{name: node01, resources: {ssd: null, gpus: 4}}, {name: node03, resources: {gpus: 2}}]"

- name: a commented-out value among other data shows no key
  hosts: &bmc_comment |
    hosts:
      - name: node01
        bmc:
          port: 623
          # slots: 2
      - name: node03
  exit: 2
  says: [bmc, resources, --key]

- name: a commented-out value among other data gives way to the key option
  hosts: *bmc_comment
  args: --key resources --style mapping
