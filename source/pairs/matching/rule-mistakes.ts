import {actions, listOf, type Action, type Rule} from '../../setup/rules.js';
import {fromJson, isDict} from '../../template/convert.js';
import type {Half} from '../half.js';
import {plainWords} from '../task-names.js';
import {Call} from './task-call.js';
import {wordsOf} from './phrase.js';
import {RuleBook} from './rule-book.js';

/** What is wrong with a rule, and the keys that lead to it. */
export type RuleMistake = {readonly path: string[]; readonly message: string};

const matchers = ['arguments', 'command', 'text', 'name'] as const;
const mostWords = 20;

function phraseMistake(phrase: string): string | undefined {
	const names = [...phrase.matchAll(/<([^<>\s]*)>/g)].map(([, name]) => name);
	if (
		names.some(name => name !== 'which' && name !== 'host') ||
		new Set(names).size < names.length
	) {
		return 'A phrase can hold <which> and <host>, once each.';
	}

	if (phrase.split('...').some(stretch => wordsOf(stretch).length === 0)) {
		return 'A phrase needs a word, and "..." one on each side.';
	}

	if (/(?:^|\s)!\S*</.test(phrase)) {
		return '"!" goes before a plain word.';
	}

	return wordsOf(phrase).length > mostWords
		? `A phrase has at most ${mostWords} words.`
		: undefined;
}

function commandMistake(pattern: string): string | undefined {
	const [program = '', ...words] = wordsOf(pattern);
	if (!/^[\w.+|-]+$/.test(program)) {
		return 'A command starts with the name of its program, without a folder.';
	}

	return words.some(
		word => word.includes('<') && !/^<(?:which|host)(?:=.+)?>(?:\.{3})?$/.test(word),
	)
		? 'In a command, <which> and <host> are whole words. ' +
				'For an option, use the key "which" or "host".'
		: undefined;
}

function patternMistakes(rule: Rule): RuleMistake[] {
	const found = (path: string[], message?: string) => (message ? [{path, message}] : []);
	const inPhrases = (path: string[], phrases: readonly unknown[]) =>
		phrases.flatMap(each => (typeof each === 'string' ? found(path, phraseMistake(each)) : []));
	return [
		...actions.flatMap(action => [
			...listOf(rule.command?.[action]).flatMap(each =>
				found(['command', action], commandMistake(each)),
			),
			...inPhrases(['text', action], listOf(rule.text?.[action])),
			...inPhrases(['name', action], listOf(rule.name?.[action])),
			...inPhrases(
				['arguments', action],
				listOf(rule.arguments?.[action]).flatMap(conditions => Object.values(conditions).flat()),
			),
		]),
		...inPhrases(['unless'], listOf(rule.unless)),
		...inPhrases(['ended_by'], listOf(rule.ended_by)),
	];
}

function halvesOfExample(rule: Rule, action: Action): Half[] {
	const book = new RuleBook([rule]);
	const example = rule.example![action]!;
	const args = fromJson(typeof example === 'string' ? {cmd: example} : example);
	const [called = 'shell'] = listOf(rule.module);
	return rule.name && typeof example === 'string'
		? book.halvesOfName(plainWords(example))
		: book.halvesOfCall(new Call(called, name => (isDict(args) ? args.get(name) : undefined)));
}

/** The first thing that would keep a rule from working as its author means it to. */
export function mistakeIn(rule: Rule): RuleMistake | undefined {
	const used = matchers.filter(key => rule[key]);
	const [matcher] = used;
	if (Boolean(rule.module) !== Boolean(rule.arguments)) {
		return {path: [], message: 'In a rule, "module" and "arguments" go together.'};
	}

	if (!matcher || used.length > 1) {
		return {path: [], message: 'A rule has one of "module", "command", "text" and "name".'};
	}

	if (Object.keys(rule[matcher]!).length === 0) {
		return {path: [matcher], message: 'Give "out", "back", "restart" or "reload".'};
	}

	if (rule[matcher]!.restart && (rule.affects ?? 'serving') !== 'serving') {
		return {path: ['affects'], message: 'A restart always affects "serving".'};
	}

	const [mistake] = patternMistakes(rule);
	const isMissed = (action: Action) =>
		rule.example?.[action] !== undefined &&
		!halvesOfExample(rule, action).some(({direction}) => direction === action);
	const missed = mistake ? undefined : actions.find(action => isMissed(action));
	return missed
		? {path: ['example', missed], message: `The rule does not take this example for "${missed}".`}
		: mistake;
}
