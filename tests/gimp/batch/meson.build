foreach name : ['files', 'safety', 'tasks', 'recipes']
  gimp_scripts += {'command-' + name: files(name)}
endforeach
