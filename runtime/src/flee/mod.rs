//! Steering away from threats, which a game calls to produce parameters.
