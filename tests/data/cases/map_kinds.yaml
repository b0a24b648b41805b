# Which maps are pools, which are dynamic, and which fold.
- name: names in one list item are still a pool
  resources: "resources:\n  - name: seats\n    resourcemap:\n      - {value: 4, location: [node01 node02]}\n"
  stays: [seats]

- name: a location in LSF's brackets is a pool
  resources: "resources:\n  - name: seats\n    resourcemap:\n      - {value: 4, location: '[node01 node02]'}\n"
  stays: [seats]

- name: two full names of one short name are a pool
  resources: "resources:\n  - name: seats\n    resourcemap:\n      - {value: 4, location: [node01.east, node01.west]}\n"
  stays: [seats]

- name: per-host on all, with an exclusion, a model and others
  hosts: |
    hosts:
      - {name: node01, model: epyc, resources: {slots: 8}}
      - {name: node02, model: epyc}
      - {name: node03}
      - {name: desk01, model: epyc, server: false}
  resources: |
    resources:
      - name: a
        resourcemap:
          - {value: 1, location: all ~node02}
      - name: b
        resourcemap:
          - {value: 2, location: [others]}
          - {value: 3, location: [EPYC]}
  args: --per-host a --per-host b --server all
  gains: {node01: {a: 1, b: 3}, node02: {b: 3}, node03: {a: 1, b: 2}}
  rewrites: 3

- name: per-host does not make a dynamic resource static
  resources: "resources:\n  - name: heat\n    dynamic: yes\n    resourcemap:\n      - {value: 4, location: [all]}\n"
  args: --per-host heat
  stays: [heat]

- name: an unknown key in a leftover is a notice
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: 1, location: [all], until: May}\n"
  stays: [a]
  says: [notice, until]

- name: skip leaves even a malformed map, and is remembered
  resources: "resources:\n  - name: a\n    resourcemap: soon\n  - name: b\n    resourcemap:\n      - {value: 1, location: [node01]}\n"
  args: --skip a --skip b
  stays: [a, b]
  then:
    - {replace: {resources: ["value: 1", "value: 2"]}, exit: 1, says: [new-leftover, changed from 1 to 2]}
    - {args: "", has: {resources: "value: 2"}, lacks: {hosts: "b: 2"}}
    - {replace: {baseline: ["    {\"file\": \"src/configs/resources.yaml\", \"resource\": \"b\", \"kind\": \"skip\"},\n", ""]}, args: "", has: {hosts: "b: 2"}}

- name: a second equal pool is new
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: 1, location: [all]}\n"
  stays: [a]
  then:
    - {replace: {resources: ["      - {", "      - {value: 1, location: all}\n      - {"]}, exit: 1}

- name: a pool respelled as a range is the same pool
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: 4, location: [node02, node01]}\n"
  stays: [a]
  then:
    - {replace: {resources: ["4, location: [node02, node01]", "'4.0', Location: 'NODE[01-02]'"]}}

- name: a map that the allow-list no longer lets in is a notice
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: 4, location: [all]}\n"
  build: "_UNMAPPED_BUT_VALID_ITEM_KEYS = {'comment'}\n"
  stays: [a]
  says: [may reject]
  then: [{says: [key-not-allowed]}]

- name: an unknown field may make a default a pool
  resources: &site "resources:\n  - name: seats\n    type: Numeric\n    sitewide: true\n    resourcemap:\n      - {value: 50, location: [default]}\n"
  exit: stop
  says: [sitewide, --per-host, --skip]

- name: --per-host says that an unknown field makes no pool
  resources: *site
  args: --per-host seats --server all
  gains: {"node[01-03]": {seats: 50}}

- name: a known field with an unknown word may make a default a pool
  resources: "- {name: seats, scope: site, resourcemap: [{value: 50, location: default}]}\n"
  exit: 1
  says: ["scope: site"]

- name: an unknown section may make a default a pool
  resources: "numeric:\n  slots:\nfloating:\n  seats: {resourcemap: [{value: 50, location: default}]}\n"
  exit: 1
  says: [the section floating]

- name: known fields do not make a default a pool
  resources: "- {name: a, type: int, scope: host, consumable: yes, unit: GB, resourcemap: [{value: 5, location: default}]}\n"
  args: --server all
  gains: {"node[01-03]": {a: 5}}

- name: a pool that is declared among flags
  resources: |
    - {name: a, flags: [consumable, shared], resourcemap: [{value: 1, location: default}]}
    - {name: b, flags: "consumable,SHARED", resourcemap: [{value: 1, location: default}]}
    - {name: c, flags: {host_based: false}, resourcemap: [{value: 1, location: default}]}
  stays: [a, b, c]

- name: a dynamic resource that is declared among flags
  resources: "- {name: heat, flags: [dynamic], resourcemap: [{value: 1, location: node01}]}\n"
  stays: [heat]

- name: an unknown flag may make a default a pool
  resources: "- {name: seats, flags: [consumable, floating], resourcemap: [{value: 5, location: default}]}\n"
  exit: 1
  says: [the flag floating, not consumable]

- name: a list under a known key may make a default a pool
  resources: "- {name: seats, type: [Numeric, shared], resourcemap: [{value: 5, location: default}]}\n"
  exit: 1
  says: ["has `type`"]

- name: known flags do not make a default a pool
  resources: "- {name: a, flags: [numeric, consumable], resourcemap: [{value: 5, location: default}]}\n"
  args: --server all
  gains: {"node[01-03]": {a: 5}}

- name: a default on a declared pool is not multiplied
  resources: "- {name: seats, scope: cluster, resourcemap: [{value: 4, location: [default]}]}\n"
  stays: [seats]

- name: a host group is a pool
  hosts: &groups |
    hosts:
      - name: node01
        resources:
          slots: 8
      - name: node02
      - name: node03
    hostgroups:
      - name: signoff
        members: [node01, node02]
  resources: &on_group |
    resources:
      - name: seats
        type: Numeric
        resourcemap:
          - {value: 4, location: [signoff]}
  stays: [seats]
  says: [shared]

- name: per-host gives each member the value
  hosts: *groups
  resources: *on_group
  args: --per-host seats
  gains: {node01: {seats: 4}, node02: {seats: 4}}

- name: a rack is a group too
  hosts: &racks |
    racks:
      - name: r1
        hosts:
          - name: node01
            resources:
              slots: 8
      - name: r2
        hosts:
          - name: node03
  resources: "resources:\n  - name: seats\n    resourcemap:\n      - {value: 4, location: [r1]}\n"
  hosts_after: *racks
  stays: [seats]

- name: an exclusive resource is the same resource
  hosts: "hosts:\n  - name: node01\n    resources: \"(linux !bigmem slots=8)\"\n"
  resources: "resources:\n  - name: bigmem\n    type: Boolean\n    resourcemap:\n      - {value: true, location: [node01]}\n"

- name: intervals
  resources: |
    resources:
      - name: heat
        type: Numeric
        updateInterval: 30
        resourcemap:
          - {value: 0, location: [node01]}
      - name: gpus
        type: Numeric
        interval: ()
        resourcemap:
          - {value: 4, location: [node01]}
  gains: {node01: {gpus: 4}}
  stays: [heat]

- name: a range as a location is a pool
  hosts: |
    hosts:
      - name: node[01-08]  # rack 4
        model: epyc
        resources:
          slots: 8
  resources: |
    resources:
      - name: seats
        type: Numeric
        resourcemap:
          - {value: 4, location: ["node[01-04]"]}
  stays: [seats]

- name: a location that joins aliased lists is a pool
  resources: |
    racks:
      a: &a [node01]
    resources:
      - name: seats
        resourcemap:
          - {value: 4, location: [*a, node02]}
  stays: [seats]

- name: the advice on an unknown field multiplies no pool in another cluster
  resources: *site
  files:
    west/hosts.yaml: "hosts:\n  - {name: b1, resources: {slots: 8}}\n  - {name: b2}\n"
    west/resources.yaml: "- {name: seats, resourcemap: [{value: 10, location: [b1, b2]}]}\n"
  first:
    - args: --dry-run
      exit: 1
      says: [--dry-run --per-host seats --resources src/configs/resources.yaml]
  args: --per-host seats --resources src/configs/resources.yaml --server all
  gains: {"node[01-03]": {seats: 50}}
  check_args: --resources src/configs/resources.yaml
