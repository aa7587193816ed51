-- modelc 1 {"source":"../../examples/library.json","to":"rm","part":"spec","encoding":"paper"}
-- composition: <<scheduler, Archive, Desk>> G ((Init -> FinalOk) & (Init | (TargetMoved -> !LastTargetMoved) & (!TargetMoved -> LastTargetMoved) & (Invalid | TargetMoved | Replayed & FinalOk & !Error)))
atl "composition" <<scheduler, Archive, Desk>> G (((sch = sch_nobody) => (~Library_final | (Archive_final &
    Desk_final))) & ((sch = sch_nobody) | ((((sch = sch_Library) => (~(lastsch = sch_Library))) &
    ((~(sch = sch_Library)) => (lastsch = sch_Library))) & (((Library_state = error) | (sch = sch_Library)) |
    ((((~(sch = sch_Archive) | (Archive_action = Library_action)) & (~(sch = sch_Desk) |
    (Desk_action = Library_action))) & (~Library_final | (Archive_final & Desk_final))) &
    (~(Archive_state = Archive_state_error) & ~(Desk_state = Desk_state_error)))))));
