import {lineAt, type Position} from '../base/position.js';
import {secretsIn} from './free-text.js';
import {looksSecret} from './names.js';

export const indentOf = (line: string): number => /^[\s-]*/.exec(line)![0].length;

const noLog = /\bno_log["']?: *(?!false|no\b)\S/i;

const isItem = (line: string) => /^ *- /.test(line);

/** Whether the list item that starts at line `first` sets no_log. */
function setsNoLog(lines: readonly string[], first: number): boolean {
	const depth = indentOf(lines[first]!);
	const isInside = (line: string) =>
		/^\s*(?:#|$)/.test(line) || (isItem(line) ? indentOf(line) > depth : indentOf(line) >= depth);
	for (let index = first; index < lines.length; index++) {
		const line = lines[index]!;
		if (index > first && !isInside(line)) {
			break;
		}

		if (indentOf(line) === depth && noLog.test(line)) {
			return true;
		}
	}

	return false;
}

/** Whether the line lies in a task, block or play with no_log, or under a secret's name. */
function isInsideSecret({file, line}: Position): boolean {
	const lines = file.text.split('\n');
	let itemDepth = indentOf(lines[line - 1] ?? '') + 1;
	let keyDepth = itemDepth - 1;
	for (let index = Math.min(line, lines.length) - 1; index >= 0; index--) {
		const above = lines[index]!;
		if (isItem(above) && indentOf(above) < itemDepth) {
			itemDepth = indentOf(above);
			if (setsNoLog(lines, index)) {
				return true;
			}
		}

		if (above.trim() !== '' && indentOf(above) < keyDepth) {
			keyDepth = indentOf(above);
			if (looksSecret(/^[\s-]*(\w*)/.exec(above)![1]!)) {
				return true;
			}
		}
	}

	return false;
}

/** Whether an error must not quote this line. It goes by the text, as the file may not parse. */
export function mayHoldSecret(at: Position): boolean {
	const line = lineAt(at);
	const isVaulted = /\$ANSIBLE_VAULT;|^\s*[\da-f]{32,}\s*$/.test(line);
	// A line that does not parse may lack its closing quote, or the space after its colon.
	const setsSecret = [...line.matchAll(/\b(\w+)["']?\s*[:=]/g)].some(([, name]) =>
		looksSecret(name!),
	);
	return (
		isVaulted || setsSecret || secretsIn(line).length > 0 || noLog.test(line) || isInsideSecret(at)
	);
}
