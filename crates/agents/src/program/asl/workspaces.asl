// Short forms of the percepts that say where an agent is.
joined(Name, Workspace) :- joinedWsp(Workspace, Name, _).
focused(Place, Name[artifact_type(Type)], Artifact) :- focusing(Artifact, Name, Type, _, Place, _).
