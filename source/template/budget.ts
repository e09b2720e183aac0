import {LimitError, limits} from '../base/limits.js';
import {watchMemory} from '../base/memory.js';
import {TemplateError} from './values.js';

/**
One unit is about one item handled. This allows a few dozen passes over the longest list, in about a
second.
*/
const allowance: number = limits.templateOperations;
const budget = {remaining: Infinity, spent: 0, allowance};

/** A running total, for work that spans many templates. */
export const operationsSoFar = (): number => budget.spent;

/** Work is counted only while a template is being rendered. */
export function setCounting(isCounting: boolean): void {
	budget.remaining = isCounting ? budget.allowance : Infinity;
}

export function spend(units: number): void {
	const whole = Math.trunc(units);
	budget.remaining -= whole;
	budget.spent += whole;
	watchMemory(whole);
	if (budget.remaining < 0) {
		throw new LimitError(`The template takes more than ${allowance} operations.`);
	}
}

/** A value would be too large. It is thrown before the value is built, so it has cost nothing. */
export class SizeError extends LimitError {}

export function allowLength(count: number): void {
	if (count > limits.loopItems) {
		throw new SizeError(`The template makes a list of more than ${limits.loopItems} items.`);
	}
}

/** Checks the limits before a list of that length is built. */
export function allowItems(count: number): void {
	allowLength(count);
	spend(count / 8);
}

/** Checks the limits before a string of that length is built or added to. */
export function allowText(length: number, added = length): void {
	if (length > limits.stringLength) {
		throw new SizeError(
			`The template makes a string of more than ${limits.stringLength} characters.`,
		);
	}

	spend(added / 16);
}

/** Python runs out of stack sooner, so this fails the task as it would in Ansible. */
export function allowDepth(depth: number): void {
	if (depth > limits.nesting) {
		throw new TemplateError(`The template is nested more than ${limits.nesting} levels deep`);
	}
}

/** Joins the text of each item, and stops as soon as that is too long. */
export function joinEach<Item>(
	items: readonly Item[],
	write: (item: Item) => string,
	separator: string,
): string {
	let length = -separator.length;
	spend(items.length / 4);
	return items
		.map(item => {
			const part = write(item);
			length += separator.length + part.length;
			allowText(length, part.length);
			return part;
		})
		.join(separator);
}

export const joinText = (parts: readonly string[], separator = ''): string =>
	joinEach(parts, part => part, separator);

export function repeatText(text: string, times: number): string {
	allowText(text.length * Math.max(0, times));
	return text === '' ? '' : text.repeat(Math.max(0, times));
}

/**
Counts work that is done outside a template, such as matching a host pattern against every name.
*/
export function withBudget<Result>(work: () => Result): Result {
	const wasCounting = budget.remaining !== Infinity;
	budget.remaining = Math.min(budget.remaining, allowance);
	try {
		return work();
	} finally {
		budget.remaining = wasCounting ? budget.remaining : Infinity;
	}
}

/** Holds the templates that `work` renders to fewer operations than usual. */
export function withAllowance<Result>(units: number, work: () => Result): Result {
	budget.allowance = Math.min(units, allowance);
	try {
		return work();
	} finally {
		budget.allowance = allowance;
	}
}
