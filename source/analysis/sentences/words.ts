import {formatPosition, type Position} from '../../base/position.js';
import {printable} from '../../base/printable.js';
import type {Timeline} from '../timeline.js';

type Named = {readonly name: string};

export const formatNumber = (number: number): string => String(number).replaceAll(/\B(?=(\d{3})+$)/g, ',');

export const count = (number: number, one: string, many = `${one}s`): string => `${formatNumber(number)} ${number === 1 ? one : many}`;

export const joinWords = (words: readonly string[]): string => words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} and ${words.at(-1)}`;

export function listHosts(hosts: readonly Named[], most = 3): string {
	const shown = hosts.slice(0, hosts.length > most ? most - 1 || 1 : most).map(({name}) => printable(name));
	return joinWords(hosts.length > shown.length ? [...shown, `${formatNumber(hosts.length - shown.length)} more`] : shown);
}

/** The hosts with the form of a verb that agrees with them. */
export const hostsDo = (hosts: readonly Named[], one: string, many: string): string => `${listHosts(hosts)} ${hosts.length === 1 ? one : many}`;

export function formatClock(seconds: number): string {
	const whole = Math.round(seconds);
	const pad = (part: number) => String(part).padStart(2, '0');
	const minutes = Math.floor(whole / 60);
	return minutes < 60 ? `${minutes}:${pad(whole % 60)}` : `${Math.floor(minutes / 60)}:${pad(minutes % 60)}:${pad(whole % 60)}`;
}

export const shorten = (text: string, most = 120): string => text.length > most ? `${text.slice(0, most - 3)}...` : text;

export const quote = (name: string): string => `"${name}"`;

export const withPlace = (word: string, at?: Position): string => at ? `${word} (${formatPosition(at)})` : word;

/** Every sentence leaves through here: without secrets, and safe for a terminal. */
export const say = ({simulation}: Timeline, text: string): string => printable(simulation.redact(text));

export const joinSentences = (sentences: ReadonlyArray<string | undefined | false>): string => sentences.filter(Boolean).join(' ');
