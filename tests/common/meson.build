foreach name : ['host-memory', 'synced']
  test(name, executable(name, name + '.c', dependencies: support_dep), suite: 'common',
    protocol: 'tap', timeout: 300)
endforeach
