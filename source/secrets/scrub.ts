// Takes secrets out of files that must still be read and run, where a mask would not parse.
import type {SourceFile} from '../base/position.js';
import type {Project} from '../project/project.js';
import {mask} from './names.js';
import {secretsOf} from './secrets.js';
import {maskFile} from './source-lines.js';

const filler = 'xxxxxxxx';

/** A template, a key, a tag, or else a word. */
const token = /{{.*?}}|["']?[\w.-]+["']?:(?= |$)|\b\w+=(?=[^=\s])|![a-z]+(?= )|[^\s{}[\],"']+/g;

/** Words that steer a run or shape the YAML, and are nobody's secret. */
const openWord = new RegExp(
	String.raw`^(?:[-|>+]{1,2}|\d{1,3}|true|false|yes|no|\$ANSIBLE_VAULT;[\d.]+;AES256|` +
		'started|stopped|restarted|reloaded|present|absent|enabled|disabled|drain|offline)$',
	'i',
);

function scrubbed(text: string): string {
	return text.replaceAll(token, word => {
		const isStructure = /^{{|[:=]$|^![a-z]+$/.test(word) && !/^[^=]*=.*=$/.test(word);
		return isStructure || openWord.test(word) ? word : filler;
	});
}

function commonStart(a: string, b: string): number {
	let length = 0;
	while (length < a.length && a[length] === b[length]) {
		length++;
	}

	return length;
}

/** Each line of a file that holds a secret, with what stands for it, both without indentation. */
function replacementsIn(project: Project, file: SourceFile): Array<[string, string]> {
	const secrets = secretsOf(project);
	const masked = maskFile(file, secrets, name => secrets.isNamedSecret(name));
	return file.text.split('\n').flatMap((line, index): Array<[string, string]> => {
		const [shown, known] = [masked[index] ?? line, secrets.mask(line)];
		if (shown === line) {
			return [];
		}

		// Where the secret's own text is known, the rest of its line can stay, as an inventory's must.
		const isEnough = shown === known || (known !== line && /\w=\*+$/.test(shown));
		const filled = known.replaceAll(mask, filler);
		const start = commonStart(line, shown);
		const safe = isEnough ? filled : filled.slice(0, start) + scrubbed(filled.slice(start));
		return [[line.trim(), safe.trim()]];
	});
}

/**
 * Gives a function that takes the secrets of some projects out of any text: out of their own files,
 * and out of a scenario that has those files written inside it.
 */
export function scrubberFor(projects: readonly Project[]): (text: string) => string {
	const replacements = new Map(
		projects.flatMap(project => project.filesRead().flatMap(file => replacementsIn(project, file))),
	);
	const scrubLine = (line: string) => {
		const own = replacements.get(line.trim());
		let safe = own === undefined ? line : line.replace(/\S(?:.*\S)?/s, () => own);
		for (const project of own === undefined ? projects : []) {
			safe = secretsOf(project).mask(safe);
		}

		return safe === line ? line : safe.replaceAll(mask, filler);
	};

	return text =>
		text
			.split('\n')
			.map(line => scrubLine(line))
			.join('\n');
}
