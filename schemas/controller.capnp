# A model of xce's controller schema, written for this project's example and tests.
@0xe3b7a5c19d246f81;

struct HostResource {
  name @0 :Text;
  union {
    number @1 :Float64;
    text @2 :Text;
    flag @3 :Bool;
  }
}

struct Host {
  name @0 :Text;
  model @1 :Text;
  server @2 :Bool;
  resources @3 :List(HostResource);
}

struct ResourceDistribution {
  value @0 :Text;
  hosts @1 :List(Text);
}

struct Resource {
  name @0 :Text;
  type @1 :Type;
  interval @2 :UInt32;
  description @3 :Text;
  # distributions @4 :List(ResourceDistribution);
  # hostBased @5 :Bool;

  enum Type {
    numeric @0;
    string @1;
    boolean @2;
  }
}

struct ClusterConfig {
  hosts @0 :List(Host);
  resources @1 :List(Resource);
}
