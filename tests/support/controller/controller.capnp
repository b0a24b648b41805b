# A controller's whole protocol, written for the builder proof's tests. Most of it has nothing to do
# with the configuration, as in a real schema. make.py fills in ClusterConfig.
@0xf4d29a6c81b3e507;

const protocolVersion :UInt16 = 12;
annotation unit(field) :Text;

# Jobs

enum JobState { pending @0; held @1; running @2; suspended @3; done @4; failed @5; }

struct Limits {
  cpuSeconds @0 :Int64 = -1;
  runSeconds @1 :Int64 = -1;
  memory @2 :Int64 = -1 $unit("MB");
  processes @3 :Int32 = -1;
}

struct Dependency {
  union {
    none @0 :Void;
    after @1 :UInt64;
    both :group { left @2 :Dependency; right @3 :Dependency; }
    negated @4 :Dependency;
  }
}

struct JobSubmit {
  state @0 :JobState;
  script @1 :Data;
  user @2 :Text;
  queue @3 :Text = "normal";
  limits @4 :Limits;
  dependency @5 :Dependency;
  environment @6 :List(Text);
}

struct JobEvent {
  job @0 :UInt64;
  at @1 :UInt64;
  union {
    started :group { host @2 :Text; pid @3 :Int32; }
    signalled @4 :Int32;
    finished :group { status @5 :Int32; output @6 :Data; }
  }
}

struct Checkpoint { state @0 :JobState; image @1 :Data; }

# Workers

struct LoadReport {
  host @0 :Text;
  indexes @1 :List(Float32);
  busy @2 :List(Bool);
}

struct Heartbeat { host @0 :Text; token @1 :Data; running @2 :List(UInt64); }

struct Reply {
  union {
    ok @0 :Void;
    error :group { code @1 :Int32; message @2 :Text; }
    events @3 :List(JobEvent);
  }
}

interface Console { tail @0 (job :UInt64) -> (text :Text); }

struct Request {
  serial @0 :UInt32;
  union {
    submit @1 :JobSubmit;
    heartbeat @2 :Heartbeat;
    load @3 :LoadReport;
    reconfigure @4 :ClusterConfig;
  }
}

struct Frame { kind @0 :JobState; payload @1 :Data; }

# Configuration

enum ValueType { unset @0; numeric @1; string @2; boolean @3; }

struct Value {
  name @0 :Text;
  type @1 :ValueType;
  defined @2 :Bool;
  line @3 :UInt32;
  union {
    none @4 :Void;
    amount :group { total @5 :Float64; available @6 :Float64; }
    text @7 :Text;
    flag @8 :Bool;
  }
}

struct Threshold { name @0 :Text; level @1 :Float64; }

struct Open {}
struct Drained {}

struct Host {
  name @0 :Text;
  model @1 :Text = "generic";
  os @2 :Text;
  maxJobs @3 :Int32 = -1;
  weight @4 :UInt32;
  line @5 :UInt32;
  origin @6 :Text;
  state :union { open @7 :Open; drained @8 :Drained; }
  limits @9 :Limits;
  nValues @10 :UInt16;
  resources @11 :List(Value);
  loadSched @12 :List(Value);
  loadStop @13 :List(Value);
  consumables @14 :List(Value);
  flagBits @15 :List(UInt32);
  nSockets @16 :UInt8;
  startAfter @17 :Dependency;
  plugin @18 :AnyPointer;
  console @19 :Console;
}

struct Instance {
  value @0 :Text;
  nHosts @1 :UInt32;
  hosts @2 :List(Text);
}

struct Resource {
  name @0 :Text;
  type @1 :ValueType;
  description @2 :Text;
  line @3 :UInt32;
  clusterTotal @4 :Float64;
  nInstances @5 :UInt32;
  instances @6 :List(Instance);
}

struct HostGroup { name @0 :Text; members @1 :List(Text); }

struct Queue {
  name @0 :Text;
  priority @1 :UInt8;
  hosts @2 :List(Text);
  requirement @3 :Text;
  stop @4 :List(Threshold);
}

struct Setting { key @0 :Text; value @1 :Text; }

struct SourceFile { digest @0 :Text; path @1 :Text; size @2 :UInt64; changed @3 :UInt64; }

struct ClusterConfig {
  name @0 :Text = "xce";
  master @1 :Text;
  port @2 :UInt16 = 6881;
  maxSlots @3 :UInt32;
  builtAt @4 :UInt64;
  banner @5 :Text;
  digest @6 :Data;
  sources @7 :List(SourceFile);
  resources @8 :List(Resource);
  hosts @9 :List(Host);
  groups @10 :List(HostGroup);
  queues @11 :List(Queue);
  flagMatrix @12 :Data;
  notes @13 :List(Text);
  settings @14 :List(Setting);
  hostsText @15 :Text;
}
