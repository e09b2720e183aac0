export const indentOf = (line: string): number => line.search(/\S|$/);
export const isBlank = (line: string): boolean => line.trim() === '';
export const isComment = (line: string): boolean => line.trimStart().startsWith('#');

/** Moves lines right, or left as far as each has room. Empty lines stay empty. */
export const shifted = (lines: readonly string[], columns: number): string[] =>
	lines.map(line =>
		columns >= 0 || line === ''
			? line && ' '.repeat(columns) + line
			: line.slice(Math.min(-columns, indentOf(line))),
	);
