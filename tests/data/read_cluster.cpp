// Prints each host's values from the ClusterConfig on stdin, as the controller would read them.
#include <capnp/serialize.h>

#include <iostream>

#include "controller.capnp.h"

int main() {
  capnp::StreamFdMessageReader message(0);
  for (Host::Reader host : message.getRoot<ClusterConfig>().getHosts()) {
    std::cout << host.getName().cStr();
    for (HostResource::Reader resource : host.getResources()) {
      std::cout << ' ' << resource.getName().cStr() << '=';
      switch (resource.which()) {
        case HostResource::NUMBER:
          std::cout << resource.getNumber();
          break;
        case HostResource::TEXT:
          std::cout << '"' << resource.getText().cStr() << '"';
          break;
        case HostResource::FLAG:
          std::cout << std::boolalpha << resource.getFlag();
          break;
      }
    }
    std::cout << '\n';
  }
}
