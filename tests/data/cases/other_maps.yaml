# No map is overlooked, and the allow-list's key goes only when none is left.
- name: a map in a file of another name
  build: &allows |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"comment", "resourcemap"}
  build_after: &removed |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"comment"}
  then:
    - write: {src/configs/licences.yaml: &licence-pool "resources:\n  - name: seats\n    resourcemap:\n      - {value: 4, location: [all]}\n"}
      exit: stop
      says: [licences.yaml]

- name: an unrelated key of that name is no map
  build: *allows
  build_after: *removed
  files: {deploy/values.yaml: "resourceMap:\n  cpu: 2\n"}

- name: a map under a test folder keeps the key
  build: *allows
  files: &fixture
    clusters/test/resources.yaml: *licence-pool
    clusters/test/hosts.yaml: "hosts:\n  - name: lab01\n"
  says: [clusters/test/resources.yaml, --exclude]

- name: an excluded map under a test folder does not keep the key
  build: *allows
  build_after: *removed
  files: *fixture
  args: --exclude clusters/test
  check_args: --exclude clusters/test

- name: a cluster outside a sparse checkout keeps the key
  build: *allows
  files:
    sites/lab/resources.yaml: *licence-pool
    sites/lab/hosts.yaml: "hosts:\n  - name: lab01\n"
  setup: git init -q && git add -A && git -c user.name=t -c user.email=t@example.org commit -qm t && git sparse-checkout set src

- name: a template's map keeps the key
  build: "_UNMAPPED_BUT_VALID_ITEM_KEYS = {'resourcemap'}\n"
  resources: |
    template: &cards
      resourcemap:
        - {value: 4, location: [node01]}
    resources:
      - name: gpus
        <<: *cards
  gains: {node01: {gpus: 4}}
  says: ["the template at src/configs/resources.yaml:2, remove its map"]

- name: a map in a template file or a hidden folder keeps the key
  build: "_UNMAPPED_BUT_VALID_ITEM_KEYS = {'resourcemap'}\n"
  files:
    lab/resources.yaml.j2: &templated "- name: {{ name }}\n  resourcemap:\n    - {value: 1, location: [a]}\n"
    .ci/resources.yaml: *templated
  says: [lab/resources.yaml.j2, .ci/resources.yaml]

- name: a map in a TOML, JSON or included fragment keeps the key
  build: "_UNMAPPED_BUT_VALID_ITEM_KEYS = {'resourcemap'}\n"
  files:
    extra/inline.toml: "[[resources]]\nresourcemap = [{value = 1, location = ['a']}]\n"
    extra/table.toml: "[[resources.resourcemap]]\nvalue = 1\nlocation = ['a']\n"
    extra/gpu.inc: "resourcemap:\n  - {value: 1, location: [a]}\n"
    resources.d/gpu.json: '{"name": "gpus", "resourcemap": [{"value": 1, "location": ["a"]}]}'
  says: [extra/inline.toml, extra/table.toml, extra/gpu.inc, resources.d/gpu.json]

- name: a map in a file of any kind keeps the key
  build: &allows2 |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"comment", "resourcemap"}
  files: {src/configs/site.json: '{"resources": [{"name": "seats", "resourcemap": [{"value": 5, "location": ["all"]}]}]}'}
  may_stop: true
  says: [site.json]

- name: an ignored map beside the cluster keeps the key
  build: *allows2
  files:
    .gitignore: "*.local.yaml\n"
    src/configs/resources.local.yaml: &pool "resources:\n  - name: seats\n    resourcemap:\n      - {value: 5, location: [all]}\n"
  setup: git init -q
  may_stop: true
  says: [resources.local.yaml]

- name: prose, comments and a schema do not keep the key
  build: *allows2
  build_after: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"comment"}
  files:
    docs/old.md: "Once:\n\n    resourcemap:\n      - {value: 5, location: [all]}\n"
    src/xcecommon/mapping.py: "\"\"\"Not mapped: resourcemap: [{value, location: [hosts]}]\"\"\"\n# resourcemap: [{value: 5, location: [all]}]\n"
    include/types.h: "/* resourcemap: [{value, location}] would go here */\n"
    resources.schema.json: '{"properties": {"resourcemap": {"type": "array", "items": {"required": ["location"]}}}}'
  says: ["docs/old.md:3"]

- name: maps in files of other formats keep the key
  build: *allows2
  files:
    extra/site: "resourcemap:\n  - {value: 5, location: [all]}\n"
    extra/site.xml: '<resourcemap><entry value="5" location="all"/></resourcemap>'
    extra/more.py: 'item["resourcemap"] = [dict(value=5, location=["all"])]'
    extra/url.json: '{"doc": "see // and #", "resourcemap": [{"location": []}]}'
    extra/y.inc: "m: &m [{value: 5, location: [all]}]\nresourcemap: *m\n"
  says: [extra/more.py, extra/site.xml, and 2 more]

- name: a map in an ignored folder beside a cluster at the top keeps the key
  paths: {hosts: hosts.yaml, resources: resources.yaml}
  build: *allows2
  files: {.gitignore: "local/\n", local/more.yaml: *pool}
  setup: git init -q
  says: [local/more.yaml]

- name: a saved patch and code that only reads maps do not keep the key
  build: *allows2
  build_after: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"comment"}
  files:
    migration.patch: "-    resourcemap:\n-      - {value: 5, location: [all]}\n"
    tools/sum.py: 'for entry in item.get("resourcemap", []):\n    print(entry["location"])'
