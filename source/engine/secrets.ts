import {cached} from '../base/cached.js';
import {TextFinder} from '../base/text-finder.js';
import type {Project} from '../project/project.js';
import {isDict, isList, toBoolean, toText} from '../template/convert.js';
import type {Dict, List, Value} from '../template/values.js';
import {hostNames} from '../project/inventory/host-lists.js';
import {ownName, taskName, variablesSetBy, writtenText} from '../project/tasks/as-written.js';

export const mask = '********';

/** Shorter text is too common to be told from ordinary words. */
const shortestSecret = 4;
/** A line of a key or a certificate, which may be shown without the rest. */
const longLine = /.{20,}/g;
const secretName = /(?:pass(?:word|wd|phrase)?|pwd?|secret|token)s?$/i;

/** The names that any run of a project shows, and the words that they are made of. */
function vocabularyOf(project: Project) {
	const tasks = project.allTasks();
	const names = [
		...new Set([
			...tasks.flatMap(task => [ownName(task), taskName(task)]),
			...project.plays.map(play => writtenText(play.name ?? play.hosts.value)),
			...project.filesRead().map(({name}) => name),
			...hostNames(project.inventory.hosts),
			...project.inventory.groups().keys(),
		]),
	];
	return {
		// A message may name a variable too, but few do, so their words stay secret elsewhere.
		names: [...names, ...new Set(tasks.flatMap(task => variablesSetBy(task)))],
		words: new Set(
			names
				.flatMap(name => [...name.split(/[^\w.-]+/), ...name.split(/[^a-z\d]+/i)])
				.map(word => word.toLowerCase()),
		),
	};
}

/** The variables that no_log tasks used or set, and their values. */
export class Secrets {
	readonly names = new Set<string>();
	readonly #texts = new TextFinder();
	readonly #namesHolding = new Map<string, readonly string[]>();
	/** The lists and dicts that have been gone through, and whether under a secret's name. Each host may read the same. */
	readonly #seen = new WeakMap<List | Dict, boolean>();
	#vocabulary: ReturnType<typeof vocabularyOf> | undefined;

	constructor(private readonly project: Project) {}

	add(name: string, value: Value, isNamedSecret = secretName.test(name)): void {
		this.names.add(name);
		this.#addTexts(value, isNamedSecret);
	}

	redact(text: string): string {
		return this.#texts.isEmpty
			? text
			: this.#texts.replace(text, (secret, offset) =>
					this.#isWithinName(secret, text, offset) ? secret : mask,
				);
	}

	get #shown() {
		this.#vocabulary ??= vocabularyOf(this.project);
		return this.#vocabulary;
	}

	/** To blank out a part of "Restart postgres" would only tell what the password is. */
	#isWithinName(secret: string, text: string, offset: number): boolean {
		const names = cached(this.#namesHolding, secret, () =>
			this.#shown.names.filter(name => name !== secret && name.includes(secret)),
		);
		return names.some(name =>
			[name.indexOf(secret), name.lastIndexOf(secret)].some(
				start => start <= offset && text.startsWith(name, offset - start),
			),
		);
	}

	/** A no_log task also reads the names of services, users and roles. Such a word is a secret only under a secret's name. */
	#addTexts(value: Value, isNamedSecret: boolean): void {
		if (isList(value) || isDict(value)) {
			if (this.#seen.get(value) === true || this.#seen.get(value) === isNamedSecret) {
				return;
			}

			this.#seen.set(value, isNamedSecret);
			for (const [key, member] of value.entries()) {
				this.#addTexts(member, isNamedSecret || secretName.test(toText(key)));
			}
		} else if (typeof value === 'string' || typeof value === 'number') {
			const text = String(value);
			const isNew =
				text.length >= shortestSecret && !this.#texts.has(text) && toBoolean(text) === undefined;
			if (isNew && (isNamedSecret || !this.#shown.words.has(text.toLowerCase()))) {
				// In a list or a dict it is shown as JSON.
				for (const form of [
					text,
					JSON.stringify(text).slice(1, -1),
					...(text.match(longLine) ?? []),
				]) {
					this.#texts.add(form);
				}
			}
		}
	}
}
