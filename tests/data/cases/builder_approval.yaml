# When a value counts as arrived, and what --approve may cover. `make.py HABIT...` is the builder.
- name: a sound builder is proved
  schema: &schema |
    @0xd1c3f2a47b9e8605;
    enum JobState { pending @0; running @1; }
    struct JobSubmit { state @0 :JobState; script @1 :Data; }
    struct Value { name @0 :Text; defined @1 :Bool; union { num @2 :Float64; str @3 :Text; } }
    struct Empty {}
    struct Host {
      name @0 :Text; resources @1 :List(Value); loadStop @2 :List(Value); nRes @3 :UInt16;
      line @4 :UInt32; maxJobs @5 :Int32; weight @6 :UInt32;
      state :union { open @7 :Empty; drained @8 :Empty; }
    }
    struct Resource { name @0 :Text; total @1 :Float64; }
    struct Source { path @0 :Text; changed @1 :UInt64; }
    struct ClusterConfig {
      port @0 :UInt16; hosts @1 :List(Host); resources @2 :List(Resource);
      maxSlots @3 :UInt32; digest @4 :Text; sources @5 :List(Source);
    }
  files: &files
    make.py: |
      import hashlib, os, sys
      import capnp, yaml
      habits, path = sys.argv[1:], "src/configs/hosts.yaml"
      text, hosts = open(path).read(), []
      for record in yaml.safe_load(text)["hosts"]:
          name, own = record["name"], record.get("resources", {})
          items = [{"name": key, "defined": True, "num": value} for key, value in own.items()]
          host = {"name": name, "resources": items, "maxJobs": 64, "state": {"open": {}}}
          for item in [each for each in items if each["name"] == "gpus"]:
              if "wrong-list" in habits:
                  host["loadStop"] = [items.pop()]
              if "wrong-member" in habits:
                  item["str"] = str(item.pop("num"))
              if "undefined" in habits:
                  item["defined"] = False
              if "drains" in habits:
                  host["state"] = {"drained": {}}
              if "drops" in habits and name == "node03":
                  items.pop()
              if "closes" in habits and name == "node70":
                  host["maxJobs"] = 0
          host["nRes"] = sum(item["name"] != "gpus" or "stale-count" not in habits for item in items)
          if "lines" in habits:
              host["line"] = text[: text.index(name)].count("\n") + 1
          if "weighs" in habits:
              host["weight"] = 1000 + 37 * sum(own.values())
          hosts.append(host)
      top = {"port": 6881, "hosts": hosts, "maxSlots": 4 if "limits" in habits and "gpus" in text else 500}
      if "totals" in habits:
          every = [item for host in hosts for item in host["resources"]]
          top["resources"] = [{"name": n, "total": sum(i["num"] for i in every if i["name"] == n)} for n in ("slots", "gpus")]
      if "sources" in habits:
          top["digest"] = hashlib.sha256(text.encode()).hexdigest()
          top["sources"] = [{"path": path, "changed": os.stat(path).st_mtime_ns}]
      os.makedirs("out", exist_ok=True)
      open("out/c.bin", "wb").write(capnp.load("schemas/controller.capnp").ClusterConfig.new_message(**top).to_bytes())
  args: --verify "python make.py"
  says: &proved [out/c.bin, not not proved]

- {name: line numbers, schema: *schema, files: *files, args: --verify "python make.py lines", says: *proved}
- {name: a digest and the dates of the sources, schema: *schema, files: *files, args: --verify "python make.py sources", says: *proved}
- {name: a value in another list, schema: *schema, files: *files, args: --verify "python make.py wrong-list", exit: 1, says: [loadStop]}
- {name: a value in another member of the union, schema: *schema, files: *files, args: --verify "python make.py wrong-member", exit: 1, says: [gpus]}
- {name: a value that is marked undefined, schema: *schema, files: *files, args: --verify "python make.py undefined", exit: 1, says: [gpus]}
- {name: a count that was not updated, schema: *schema, files: *files, args: --verify "python make.py stale-count", exit: 1, says: [nRes]}
- {name: a union that changes its member, schema: *schema, files: *files, args: --verify "python make.py drains", exit: 1, says: [drained]}
- {name: a setting at the top, schema: *schema, files: *files, args: --verify "python make.py limits", exit: 1, says: [maxSlots, --approve]}

- name: totals can be approved
  schema: *schema
  files: *files
  first: [{args: --dry-run --verify "python make.py totals", exit: 1, says: [total, --approve]}]
  args: --verify "python make.py totals" --approve {code}
  again: --verify "python make.py totals"
  says: [approved]

- name: a dropped value cannot be approved, even beside a total
  schema: *schema
  files: *files
  args: --verify "python make.py totals drops"
  exit: 1
  says: [node03, not --approve]

- name: one change among many of another kind is shown
  schema: *schema
  files: *files
  setup: |
    for n in $(seq 10 89); do echo "  - {name: node$n, resources: {slots: 8}}"; done >> src/configs/hosts.yaml
    for n in $(seq 10 89); do echo "      - {value: 2, location: [node$n]}"; done >> src/configs/resources.yaml
  args: --verify "python make.py weighs closes"
  exit: 1
  says: [weight, maxJobs, node70]

- name: a command that writes no message proves nothing, and stops
  schema: *schema
  files: *files
  first: [{args: --verify true, exit: 1, says: [ClusterConfig, --approve]}]
  args: --verify true --approve {code}
  again: ""
