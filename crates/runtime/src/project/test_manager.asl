// Stands in for the agent that starts the tests of a JaCaMo project.
+!create_tester_agents(Folder, _) <- .print("run these tests with `obligo test ", Folder, "`"); .stopMAS(0, 1).
