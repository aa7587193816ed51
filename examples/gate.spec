atl "returns" A G (E F (n = 0));
atl "kept_shut" <<Guard>> G ~open;
atl "counts" A F (n = 1);
