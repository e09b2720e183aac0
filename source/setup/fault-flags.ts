import {exitCodes, InputError} from '../base/input-error.js';
import {didYouMean} from '../base/suggest.js';
import {metaVerbs, type Fault} from '../engine/index.js';

export const faultForms = {
	fail: 'HOST@TASK',
	unreachable: 'HOST[@TASK]',
	reachable: 'HOST@TASK',
	meta: 'VERB:HOST@TASK',
	interrupt: 'HOST@TASK',
	kill: 'HOST@TASK',
	slow: 'HOST@TASK=SECONDS',
} as const satisfies Record<Fault['kind'], string>;

export const usageError = (message: string, hint?: string): InputError =>
	new InputError(message, {hint, exitCode: exitCodes.usage});

/**
 * Splits HOST@REST at the first `@`, so that a task's name may hold more. An `@` in a host's name
 * is written `\@`.
 */
export function splitHost(text: string): {host: string; rest?: string} {
	const at = text.search(/(?<!\\)@/);
	const host = (at === -1 ? text : text.slice(0, at)).replaceAll(String.raw`\@`, '@');
	return at === -1 ? {host} : {host, rest: text.slice(at + 1)};
}

export const escapeHost = (host: string): string => host.replaceAll('@', String.raw`\@`);

export function parseFault(kind: Fault['kind'], text: string): Fault {
	const formError = (hint?: string) =>
		usageError(
			`--${kind} takes ${faultForms[kind]}, not "${text}".`,
			hint ??
				'HOST is a host or a pattern. TASK is a name or FILE:LINE; quote it if it has spaces.',
		);
	const place = (part: string) => {
		const {host, rest} = splitHost(part);
		if (!host || !rest) {
			throw formError();
		}

		return {host, task: rest};
	};

	if (kind === 'meta') {
		const [word = '', ...rest] = text.split(':');
		const verb = metaVerbs.find(each => each === word);
		if (!verb) {
			throw formError(didYouMean(word, metaVerbs) ?? `VERB is one of ${metaVerbs.join(', ')}.`);
		}

		return {kind, verb, ...place(rest.join(':'))};
	}

	if (kind === 'slow') {
		const equals = text.lastIndexOf('=');
		const seconds = Number(
			text
				.slice(equals + 1)
				.replace(/(?<=\d)s$/, '')
				.trim() || Number.NaN,
		);
		if (equals === -1 || !Number.isFinite(seconds) || seconds < 0) {
			throw formError('SECONDS is a number, as in --slow "web1@Deploy=30".');
		}

		return {kind, seconds, ...place(text.slice(0, equals))};
	}

	const coded = kind === 'fail' ? /^(.+)=rc:(-?\d{1,9})$/s.exec(text) : null;
	if (coded) {
		return {kind: 'fail', ...place(coded[1]!), code: Number(coded[2])};
	}

	return kind === 'unreachable' && text && splitHost(text).rest === undefined
		? {kind, host: splitHost(text).host}
		: {kind, ...place(text)};
}

export function formatFault(fault: Fault): [flag: string, value: string] {
	const place = escapeHost(fault.host) + (fault.task === undefined ? '' : `@${fault.task}`);
	const verb = fault.kind === 'meta' ? `${fault.verb}:` : '';
	const seconds = fault.kind === 'slow' ? `=${fault.seconds}` : '';
	const code = fault.kind === 'fail' && fault.code !== undefined ? `=rc:${fault.code}` : '';
	return [`--${fault.kind}`, verb + place + seconds + code];
}
