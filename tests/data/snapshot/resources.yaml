- {name: slots, type: Numeric}
- {name: cuda, type: String}
- name: gpus
  type: Numeric
  resourcemap: [{value: 4, location: [n02]}]
