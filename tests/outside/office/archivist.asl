shelf(tax, 3).
secret(combination).

+!quiz(Question)[source(Agent)] <- .send(Agent, askOne, Question, Answer); .send(Agent, tell, heard(Answer)).
+!echo(Term)[source(Agent)] <- .send(Agent, tell, echoed(Term)).
