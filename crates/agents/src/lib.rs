//! The AgentSpeak interpreter.
