import {choicesSource, wordsOf} from './phrase.js';
import type {Command} from './shell-script.js';

/** A word that is no option. After an option, it may be that option's value. */
type Operand = {readonly word: string; readonly mayBeValue: boolean};

/** A command's arguments. Options are by name, in lower case and without their dashes. */
export type CommandArguments = {
	readonly operands: readonly Operand[];
	readonly options: ReadonlyMap<string, string>;
};

export type CommandMatch = {
	readonly which: readonly string[];
	readonly subjects: readonly string[];
};

/** `--name`, `-name`, Windows' `/name`, or any of these or a bare name with `=value`. */
function optionOf(word: string): {name: string; value?: string} | undefined {
	const match = /^(?:--?|\/(?=\w+$)|(?=[\w.-]+=))([a-z][\w.-]*)(?:[=:](.*))?$/is.exec(word);
	return match ? {name: match[1]!.toLowerCase(), value: match[2]} : undefined;
}

export function argumentsOf({words}: Command): CommandArguments {
	const operands: Operand[] = [];
	const options = new Map<string, string>();
	let mayBeValue = false;
	for (const [index, word] of words.entries()) {
		const option = optionOf(word);
		if (option) {
			options.set(option.name, option.value ?? words[index + 1] ?? '');
		} else if (word !== '--') {
			operands.push({word, mayBeValue});
		}

		mayBeValue = option !== undefined && option.value === undefined;
	}

	return {operands, options};
}

export const isRehearsal = ({options}: CommandArguments): boolean =>
	options.has('help') ||
	options.has('whatif') ||
	(options.has('dry-run') && options.get('dry-run') !== 'none');

const wholeWord = (choices: string) => new RegExp(`^${choicesSource(choices, '.*')}$`, 'is');

type Part = {readonly word: string; readonly test: RegExp};
type WantedOption = {readonly name: string; readonly isBanned: boolean; readonly value?: RegExp};

/** The programs that a pattern is about, which its first word lists. */
export const programsOf = (pattern: string): string[] =>
	wordsOf(pattern.toLowerCase())[0]?.split('|') ?? [];

/**
 * A program and its operands in order, such as `docker node update --availability=drain`. Options
 * may stand anywhere, and `!--option` must be absent. `<which>` takes one operand, `<which>...`
 * all that are left, `<which=a|b>` only those, and `...` passes over any.
 */
export class CommandPattern {
	readonly weight: number;
	private readonly parts: Part[] = [];
	private readonly options: WantedOption[] = [];

	constructor(source: string) {
		const words = wordsOf(source).slice(1);
		this.weight = words.length;
		for (const word of words) {
			const option = optionOf(word.replace(/^!/, ''));
			if (option) {
				const value = option.value === undefined ? undefined : wholeWord(option.value);
				this.options.push({name: option.name, isBanned: word.startsWith('!'), value});
			} else {
				const choices = word.startsWith('<') ? (/=(.+)>/.exec(word)?.[1] ?? '*') : word;
				this.parts.push({word, test: wholeWord(choices)});
			}
		}
	}

	match({operands, options}: CommandArguments): CommandMatch | undefined {
		const isGiven = ({name, value}: WantedOption) =>
			options.has(name) && (value?.test(options.get(name)!) ?? true);
		if (this.options.some(option => isGiven(option) === option.isBanned)) {
			return undefined;
		}

		const which: string[] = [];
		const hosts: string[] = [];
		let left = operands;
		let skipsAny = false;
		for (const {word, test} of this.parts) {
			if (word.startsWith('<')) {
				const count = word.endsWith('...') ? left.length : 1;
				const taken = left.slice(0, count).map(operand => operand.word);
				if (!taken.every(each => test.test(each) || each.startsWith('{{'))) {
					return undefined;
				}

				(word.startsWith('<host') ? hosts : which).push(...taken);
				left = left.slice(count);
			} else if (word !== '...') {
				const index = indexOfOperand(left, test, skipsAny);
				if (index === -1) {
					return undefined;
				}

				left = left.slice(index + 1);
			}

			skipsAny = word === '...';
		}

		const sure = left.filter(({mayBeValue}) => !mayBeValue);
		const rest = (sure.length > 0 ? sure : left).map(({word}) => word);
		// A number among names is an option's value, as in `docker stop -t 30 shop`.
		return {which: which.filter(word => !/^\d+$/.test(word)), subjects: [...hosts, ...rest]};
	}
}

/** Only options' values and unrendered templates may stand before the operand that is wanted. */
function indexOfOperand(operands: readonly Operand[], wanted: RegExp, skipsAny: boolean): number {
	const index = operands.findIndex(
		({word, mayBeValue}) => wanted.test(word) || !(skipsAny || mayBeValue || word.startsWith('{{')),
	);
	return index !== -1 && wanted.test(operands[index]!.word) ? index : -1;
}
