// Start-up steps that concern a workspace, an artifact or a group which the project file does not declare.
// Some agent may be about to make it, so they are tried again for a while.
+!jcm::when_there(Operations, _) <- for (.member(Operation, Operations)) { Operation }.
-!jcm::when_there(Operations, Tries) : Tries > 0 <- .wait(200); !!jcm::when_there(Operations, Tries - 1).
