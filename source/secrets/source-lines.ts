import {cached} from '../base/cached.js';
import type {Notice} from '../base/input-error.js';
import type {SourceFile} from '../base/position.js';
import type {Task} from '../project/playbook.js';
import type {Project} from '../project/project.js';
import {indentOf} from './error-line.js';
import {mask} from './names.js';
import {secretsOf, type Secrets} from './secrets.js';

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

const key = /(?<![\w.-])["']?(\w+)["']?(?::(?= |$)|=(?!=))/g;

/** A switch, or just the name of another variable. */
const openValue = /^\s*(?:true|false|yes|no|["']?{{ *[\w.]+ *}}["']?)\s*$/i;

/** Hides the values of the secret keys, with all that is nested under them. */
function maskValues(lines: readonly string[], isSecret: (name: string) => boolean): string[] {
	let hiddenBelow = Infinity;
	return lines.map(line => {
		const isNested = line.trim() === '' || indentOf(line) > hiddenBelow;
		if (isNested) {
			return blank(line);
		}

		const match = [...line.matchAll(key)].find(
			([, name]) => !openKeywords.has(name!) && isSecret(name!),
		);
		const isComment = line.trimStart().startsWith('#');
		hiddenBelow = match && !isComment ? indentOf(line) : Infinity;
		const end = match && match.index + match[0].length;
		if (end === undefined || openValue.test(line.slice(end))) {
			return line;
		}

		return `${line.slice(0, end)}${line[end - 1] === '=' ? '' : ' '}${mask}`;
	});
}

/** Vaulted text is safe in a repository, but need not be on a projector for others to crack. */
function maskVaulted(masked: readonly string[], lines: readonly string[]): string[] {
	let isInVault = false;
	return masked.map((line, index) => {
		isInVault =
			lines[index]!.includes('$ANSIBLE_VAULT;') ||
			(isInVault && /^\s*[\da-f]+["']?\s*$/.test(lines[index]!));
		return isInVault ? line.replace(/\$ANSIBLE_VAULT;.*|(?<=^\s*)[\da-f]+["']?\s*$/, mask) : line;
	});
}

export function maskFile(
	file: SourceFile,
	secrets: Secrets,
	isSecret = (name: string) => secrets.hasName(name),
): string[] {
	const lines = split(file);
	const masked = maskValues(lines, isSecret);
	for (const task of secrets.noLog.tasks.filter(({at}) => at.file.path === file.path)) {
		const hidden = maskTask(linesOfTask(task, lines));
		masked.splice(task.at.line - 1, hidden.length, ...hidden);
	}

	return maskVaulted(masked, lines).map(line => secrets.mask(line));
}

const known = new WeakMap<SourceFile, {readonly count: number; readonly lines: string[]}>();

/** A file's lines as they may be shown: the one way in which source text is quoted. */
export function maskedLines(project: Project, file: SourceFile): readonly string[] {
	const secrets = secretsOf(project);
	if (known.get(file)?.count !== secrets.count) {
		known.set(file, {lines: maskFile(file, secrets), count: secrets.count});
	}

	return known.get(file)!.lines;
}

export const holdsSecrets = (project: Project, file: SourceFile): boolean =>
	maskedLines(project, file).join('\n') !== split(file).join('\n');

const maskedNotices = new WeakMap<Notice, Notice>();
const maskedTexts = new WeakMap<readonly string[], string>();

/** A warning or an error with no secret in its words, or in the line that it points at. */
export function maskNotice(project: Project, notice: Notice): Notice {
	const {message, hint, at} = notice;
	const secrets = secretsOf(project);
	const textOf = (lines: readonly string[]) => cached(maskedTexts, lines, () => lines.join('\n'));
	return cached(maskedNotices, notice, () => ({
		...notice,
		message: secrets.mask(message),
		hint: hint && secrets.mask(hint),
		at: at && {...at, file: {...at.file, text: textOf(maskedLines(project, at.file))}},
	}));
}
