// Short forms of the percepts that say where an agent is.
joined(Name, Workspace) :- joinedWsp(Workspace, Name, _).
focused(Place, Named, Artifact) :- focusing(Artifact, Name, Type, _, Place, _) & Named = Name[artifact_type(Type)].
