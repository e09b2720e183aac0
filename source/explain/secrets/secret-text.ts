import {cached} from '../../base/cached.js';
import {lineAt, type Position, type SourceFile} from '../../base/position.js';

export const isPasswordName = (name: string): boolean => /^ansible_\w*pass(?:word)?$/.test(name);

export const indentOf = (line: string): number => /^[\s-]*/.exec(line)![0].length;

/** The variables in a text's `{{ }}`, without attributes and filters. */
export const namesReadIn = (text: string): string[] =>
	(text.match(/{{(?:(?!{{).)*?}}/gs) ?? []).flatMap(
		expression => expression.match(/(?<![\w.]|\| ?)[a-z_]\w*/gi) ?? [],
	);

/** For each key of the files, the variables that stand in its value or anywhere under it. */
export function definitionsIn(files: readonly SourceFile[]): Map<string, string[]> {
	const definitions = new Map<string, string[]>();
	for (const {text} of files.filter(({text}) => text.includes('{{'))) {
		let enclosing: Array<{key: string; indent: number}> = [];
		for (const line of text.split('\n').filter(line => line.trim() !== '')) {
			const indent = indentOf(line);
			const key = /^["']?(\w+)["']?(?::(?: |$)|=)/.exec(line.slice(indent))?.[1];
			enclosing = [
				...enclosing.filter(outer => outer.indent < indent),
				...(key ? [{key, indent}] : []),
			];
			for (const name of namesReadIn(line)) {
				for (const outer of enclosing) {
					cached(definitions, outer.key, (): string[] => []).push(name);
				}
			}
		}
	}

	return definitions;
}

const noLog = /\bno_log["']?: *(?!false|no\b)\S/i;

/** Whether no_log stands in one of the mappings around the line. Each runs from its own dash to the next that is no deeper. */
function isUnderNoLog({file, line}: Position): boolean {
	const lines = file.text.split('\n');
	const isItem = (text: string) => /^ *- /.test(text);
	const isOwn = (text: string, depth: number) =>
		/^\s*(?:#|$)/.test(text) || (isItem(text) ? indentOf(text) > depth : indentOf(text) >= depth);
	let depth = indentOf(lines[line - 1] ?? '') + 1;
	for (let first = Math.min(line, lines.length) - 1; first >= 0; first--) {
		if (isItem(lines[first]!) && indentOf(lines[first]!) < depth) {
			depth = indentOf(lines[first]!);
			for (
				let index = first;
				index === first || (index < lines.length && isOwn(lines[index]!, depth));
				index++
			) {
				if (indentOf(lines[index]!) === depth && noLog.test(lines[index]!)) {
					return true;
				}
			}
		}
	}

	return false;
}

/** Whether a message should not quote this line. It goes by the text alone, since the file may not parse. */
export function mayHoldSecret(at: Position): boolean {
	const line = lineAt(at);
	const isVaulted = /\$ANSIBLE_VAULT;|^\s*[\da-f]{32,}\s*$/.test(line);
	return (
		isVaulted ||
		noLog.test(line) ||
		(line.match(/\w+/g) ?? []).some(word => isPasswordName(word)) ||
		(noLog.test(at.file.text) && isUnderNoLog(at))
	);
}
