// Breaks source lines to the width of their pane, so that none is cut.

export interface Piece {
  from: number;
  to: number;
  /** The characters left blank before it. */
  indent: number;
}

/** At least one piece. It breaks after a space or an opening bracket where there is one. */
export function wrap(text: string, columns: number): Piece[] {
  const hanging = Math.min(text.search(/\S|$/) + 2, Math.floor(columns / 4));
  const pieces: Piece[] = [];
  for (let from = 0, indent = 0; from < text.length || !pieces.length; indent = hanging) {
    const room = text.slice(from, from + columns - indent);
    const atGap = room.search(/[^ ([,]*$/);
    const isLast = from + room.length === text.length;
    const to = from + (isLast || atGap < room.length / 2 ? room.length : atGap);
    pieces.push({ from, to, indent });
    from = to;
  }
  return pieces;
}
