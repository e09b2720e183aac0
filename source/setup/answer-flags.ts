import {didYouMean} from '../base/suggest.js';
import {settableKeywords, type Answer, type Json, type SettableKeyword} from '../engine/index.js';
import {toJson} from '../template/convert.js';
import {parseYamlText} from '../template/yaml-values.js';
import {escapeHost, splitHost, usageError} from './fault-flags.js';

export const answerForms = {
	assume: '[HOST@]FILE:LINE=VALUE',
	result: '[HOST@]TASK=JSON',
	fact: '[HOST@]NAME=VALUE',
} as const;
export type AnswerFlag = keyof typeof answerForms;

const words = new Map<string, Json>([
	['true', true],
	['yes', true],
	['false', false],
	['no', false],
	['null', null],
]);

function parseFlow(text: string): Json | undefined {
	try {
		return toJson(parseYamlText(text)) as Json;
	} catch {
		return undefined;
	}
}

/**
 * A value as typed: a truth value, a number, JSON or its YAML shorthand, or else text. 22.10 and
 * 007 stay text.
 */
export function parseValue(text: string): Json {
	if (/^["'[{]/.test(text)) {
		return parseFlow(text) ?? text;
	}

	if (Number.isFinite(Number(text)) && String(Number(text)) === text) {
		return Number(text);
	}

	return words.has(text.toLowerCase()) ? words.get(text.toLowerCase())! : text;
}

export const formatAnswerValue = (value: Json): string =>
	typeof value === 'string' && value !== '' && parseValue(value) === value
		? value
		: JSON.stringify(value);

/** Ansible reports versions as text, even "22". */
const isVersion = (name: string) => /(?:version|release)$/.test(name);

function splitResult(text: string): {name: string; value: Json} | undefined {
	for (const {index} of text.matchAll(/=\s*{/g)) {
		const value = parseFlow(text.slice(index + 1));
		if (value) {
			return {name: text.slice(0, index), value};
		}
	}

	return undefined;
}

function split(flag: AnswerFlag, text: string): {name: string; value: Json} | undefined {
	if (flag === 'result') {
		return splitResult(text);
	}

	const [, name, value] =
		(flag === 'assume' ? /^(.+?:\d+)=(.*)$/s : /^([^=]+)=(.*)$/s).exec(text) ?? [];
	if (name === undefined || value === undefined) {
		return undefined;
	}

	return {
		name,
		value: flag === 'fact' && isVersion(name) && /^[\d.]+$/.test(value) ? value : parseValue(value),
	};
}

const examples = {
	assume: 'site.yml:12=false',
	result: '\'web1@Health check={"status": 503}\'',
	fact: 'web1@distribution=Debian',
};

export function parseAnswer(flag: AnswerFlag, text: string): Answer {
	const parts = split(flag, text);
	const {host, rest} = splitHost(parts?.name ?? '');
	const name = rest ?? parts?.name;
	if (!parts || !name) {
		throw usageError(
			`--${flag} takes ${answerForms[flag]}.`,
			`For example: --${flag} ${examples[flag]}`,
		);
	}

	const scope = rest !== undefined && host ? {host} : {};
	const {value} = parts;
	if (flag === 'result') {
		return {
			kind: 'result',
			task: name,
			fields: value as Record<string, Json>,
			...scope,
		};
	}

	return flag === 'fact'
		? {
				kind: 'fact',
				name,
				value,
				...scope,
			}
		: {
				kind: 'assumption',
				at: name,
				value,
				...scope,
			};
}

export function formatAnswer(answer: Answer): [flag: string, value: string] {
	// An empty host keeps an `@` in the name from being read as the host's end.
	const scoped = (name: string) =>
		answer.host === undefined && !name.includes('@')
			? name
			: `${escapeHost(answer.host ?? '')}@${name}`;
	switch (answer.kind) {
		case 'assumption': {
			return ['--assume', `${scoped(answer.at)}=${formatAnswerValue(answer.value)}`];
		}

		case 'result': {
			return ['--result', `${scoped(answer.task)}=${JSON.stringify(answer.fields)}`];
		}

		case 'fact': {
			return ['--fact', `${scoped(answer.name)}=${formatAnswerValue(answer.value)}`];
		}
	}
}

/** `--set KEYWORD=VALUE`. With no value, the keyword is removed. */
export function parseSetting(text: string): [SettableKeyword, Json] {
	const [word = '', ...rest] = text.split('=');
	const keyword = settableKeywords.find(each => each === word.trim());
	if (!keyword || rest.length === 0) {
		const hint = keyword ? undefined : didYouMean(word, settableKeywords);
		throw usageError(
			`--set takes KEYWORD=VALUE, not "${text}".`,
			hint ?? `KEYWORD is one of ${settableKeywords.join(', ')}.`,
		);
	}

	const value = rest.join('=');
	return [
		keyword,
		value === ''
			? null
			: parseValue(keyword === 'serial' && /^[^[].*,/.test(value) ? `[${value}]` : value),
	];
}
