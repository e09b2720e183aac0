import {guardedIn} from '../../explain/secrets/secret-names.js';
import {indentOf} from '../../explain/secrets/secret-text.js';
import type {SourceFile} from '../../base/position.js';
import {mask} from '../../engine/index.js';
import type {Task} from '../../project/playbook.js';
import type {Project} from '../../project/project.js';
import {memoizeRecent} from '../memoize-recent.js';

/** Task keywords that steer a run and hold no argument. */
const openKeywords = new Set([
	'name',
	'no_log',
	'when',
	'register',
	'delegate_to',
	'run_once',
	'notify',
	'tags',
	'become',
	'ignore_errors',
	'any_errors_fatal',
	'throttle',
	'retries',
	'delay',
	'listen',
]);

const linesOfTask = ({at, lastLine}: Task, lines: readonly string[]) =>
	lines.slice(at.line - 1, lastLine);
const split = (file: SourceFile) => file.text.replace(/\n$/, '').split('\n');

const blank = (line: string) => (line.trim() === '' ? line : line.slice(0, indentOf(line)) + mask);

/** Keeps a task's keys and its steering keywords, and hides all else. */
function maskTask(lines: readonly string[]): string[] {
	const depth = indentOf(lines[0] ?? '');
	let isOpen = false;
	return lines.map(line => {
		const [head, key = ''] =
			indentOf(line) === depth ? (/^[\s-]*([\w.]+):(?= |$)/.exec(line) ?? []) : [];
		isOpen =
			head === undefined ? isOpen && !line.trimStart().startsWith('#') : openKeywords.has(key);
		if (isOpen) {
			return line;
		}

		return head === undefined ? blank(line) : line.trimEnd() === head ? head : `${head} ${mask}`;
	});
}

/** Hides the values of the secret keys, with all that is nested under them. */
function maskValues(lines: readonly string[], isSecret: (key: string) => boolean): string[] {
	let hiddenBelow = Infinity;
	return lines.map(line => {
		const isNested = line.trim() === '' || indentOf(line) > hiddenBelow;
		if (isNested) {
			return blank(line);
		}

		const match = [...line.matchAll(/(?<![\w.-])["']?(\w+)["']?(?::(?= |$)|=(?!=))/g)].find(
			([, key]) => isSecret(key!),
		);
		hiddenBelow = match ? indentOf(line) : Infinity;
		return match
			? `${line.slice(0, match.index + match[0].length)}${match[0].endsWith('=') ? '' : ' '}${mask}`
			: line;
	});
}

/** A file's lines without vaulted text, the arguments of no_log tasks, or the variables that those read. */
export const maskedLines = memoizeRecent((project: Project, file: SourceFile): string[] => {
	const lines = split(file);
	const guarded = guardedIn(project);
	const masked = maskValues(lines, key => !openKeywords.has(key) && guarded.hasName(key));
	for (const task of guarded.tasks.filter(({at}) => at.file.path === file.path)) {
		const hidden = maskTask(linesOfTask(task, lines));
		masked.splice(task.at.line - 1, hidden.length, ...hidden);
	}

	let isInVault = false;
	return masked.map((line, index) => {
		isInVault =
			lines[index]!.includes('$ANSIBLE_VAULT;') ||
			(isInVault && /^\s*[\da-f]+["']?\s*$/.test(lines[index]!));
		return isInVault ? line.replace(/\$ANSIBLE_VAULT;.*|(?<=^\s*)[\da-f]+["']?\s*$/, mask) : line;
	});
}, 4);
