import {useInput, type Key as InkKey} from 'ink';
import {useMemo} from 'react';
import type {Input} from '../../session/input.js';
import {keysIn} from './key-names.js';

// Ink hands over the sequences that it does not know without their escape.
const pasteStart = '[200~';
const pasteEnd = '[201~';
const mouseReport = /^\[<(\d+);(\d+);(\d+)([Mm])$/;

const buttons = {left: 0, wheelUp: 64, wheelDown: 65};

/** Pressing the left button is a click. Releases and other buttons mean nothing. */
function mouseInputs([, button, column, row, action]: RegExpExecArray): Input[] {
	const at = {column: Number(column) - 1, row: Number(row) - 1};
	const inputs: Record<string, Input> = {
		[buttons.left]: {kind: 'click', at},
		[buttons.wheelUp]: {kind: 'wheel', at, direction: 'up'},
		[buttons.wheelDown]: {kind: 'wheel', at, direction: 'down'},
	};
	const input = inputs[button!];
	return action === 'M' && input ? [input] : [];
}

/** Makes a reader of Ink's reports. It has to remember a paste, which comes in many. */
function inputReader(): (text: string, key: InkKey) => Input[] {
	let pasted: string | undefined;
	return (text, key) => {
		if (text === pasteStart) {
			pasted ??= '';
			return [];
		}

		if (pasted !== undefined && text === pasteEnd) {
			const whole = pasted;
			pasted = undefined;
			return [{kind: 'paste', text: whole}];
		}

		// Ctrl+C gets through even a paste whose end was lost.
		if (pasted !== undefined && !(key.ctrl && text === 'c')) {
			pasted += text || ' ';
			return [];
		}

		const mouse = mouseReport.exec(text);
		return mouse ? mouseInputs(mouse) : keysIn(text, key).map(name => ({kind: 'key', key: name}));
	};
}

/** Hands a receiver each key, click, turn of the wheel and paste. */
export function useInputs(receiver: {receive(input: Input): void}): void {
	useInput(
		useMemo(() => {
			const read = inputReader();
			return (text, key) => {
				for (const input of read(text, key)) {
					receiver.receive(input);
				}
			};
		}, [receiver]),
	);
}
