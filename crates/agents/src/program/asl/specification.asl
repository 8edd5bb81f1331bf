// Questions about the specification that an organisation board shows.

moise::within(Group, Group) :- true.
moise::within(group_specification(_, _, Parts, _), Group) :-
   .member(subgroup(_, _, Part), Parts) & moise::within(Part, Group).

moise::declared(Role) :-
   specification(os(_, Top, _, _)) & moise::within(Top, group_specification(_, Roles, _, _)) & .member(Role, Roles).

moise::offered(Scheme, Mission, Goals) :-
   specification(os(_, _, Schemes, _)) &
   .member(scheme_specification(Scheme, _, Missions, _), Schemes) & .member(mission(Mission, _, _, Goals, _), Missions).

role(Role, Ancestors) :- moise::declared(role(Role, _, Ancestors, _, _, _, _)).

role_cardinality(Role, Min, Max) :- moise::declared(role(Role, _, _, Min, Max, _, _)).

mission_goal(Mission, Goal) :- moise::offered(_, Mission, Goals) & .member(Goal, Goals).

role_mission(Role, Scheme, Mission) :-
   role(Role, Ancestors) & specification(os(_, _, _, Norms)) &
   .member(norm(_, Bearer, _, Named), Norms) & .member(Bearer, [Role | Ancestors]) &
   moise::offered(Scheme, Mission, _) & .concat(Scheme, ".", Mission, Full) & .concat("", Named, Full).
