element_tests = [
  'transfer',
]

foreach name : element_tests
  test(name, executable(name, name + '.c', dependencies: element_support_dep),
    suite: 'elements', protocol: 'tap', timeout: 300)
endforeach
