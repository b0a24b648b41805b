# Which files make a cluster.
- name: just two files, named yml
  paths: {hosts: hosts.yml, resources: Resources.YML}

- name: files named on the command line
  paths: {hosts: etc/my nodes.yaml, resources: etc/défs.yaml}
  args: &named --hosts "etc/my nodes.yaml" --resources etc/défs.yaml
  check_args: *named

- name: two clusters, a template, a fixture and an excluded folder
  args: &exclude --exclude "attic/**"
  check_args: *exclude
  files:
    sites/lab/hosts.yaml: "hosts:\n  - name: lab01\n    resources:\n      slots: 1\n"
    sites/lab/resources.yaml: "resources:\n  - name: gpus\n    resourcemap:\n      - {value: 1, location: [lab01]}\n"
    chart/templates/resources.yaml: "{{- if .Values.x }}\nkind: Pod\n{{- end }}\n"
    tests/broken/resources.yaml: "resourcemap: [\n"
    attic/2019/resources.yaml: "resourcemap: [\n"
  changes:
    sites/lab/hosts.yaml: "hosts:\n  - name: lab01\n    resources:\n      slots: 1\n      gpus: 1\n"
    sites/lab/resources.yaml: "resources:\n  - name: gpus\n"

- name: the only hosts.yaml is in another folder
  paths: {hosts: inventory/hosts.yaml}

- name: a checkout that git cannot read is no clean result
  setup: git init -q && echo '[' >> .git/config
  exit: 2
  says: [git]
  then: [{exit: 2}]
