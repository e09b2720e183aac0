/**
 * A file that was read. `name` is how the user would write it: relative to the project's folder.
 */
export type SourceFile = {readonly name: string; readonly path: string; readonly text: string};

/** A place in a file. Lines and columns count from 1. */
export type Position = {readonly file: SourceFile; readonly line: number; readonly column: number};

export const formatPosition = ({file, line}: Position): string => `${file.name}:${line}`;

/** The text of the position's line. */
export function lineAt({file: {text}, line}: Position): string {
	let start = 0;
	for (let passed = 1; passed < line && start < text.length; passed++) {
		const end = text.indexOf('\n', start);
		start = end === -1 ? text.length : end + 1;
	}

	const end = text.indexOf('\n', start);
	return text.slice(start, end === -1 ? undefined : end);
}
