import {InputError} from '../../base/input-error.js';
import {printable} from '../../base/printable.js';
import {openPrompt, closeOverlay, openMenu} from '../overlay.js';
import type {Session} from '../session.js';

export type SaveRequest = {
	readonly kind: 'save' | 'record';
	readonly file: string;
	readonly mayReplace: boolean;
};

export const askToSave = (session: Session): Session =>
	openPrompt(session, {
		title: 'Save as a scenario',
		help:
			'It keeps the faults, settings, answers and this place, and expects this outcome. ' +
			'A path starts at the working folder.',
		text: 'scenario.yml',
		isOffRecord: true,
		submit(current, text) {
			if (text === '') {
				throw new InputError('Type a name for the file.');
			}

			return {
				...current,
				request: {
					kind: 'save',
					file: /\.ya?ml$/.test(text) ? text : `${text}.yml`,
					mayReplace: false,
				},
			};
		},
	});

export const askToRecord = (session: Session): Session =>
	openPrompt(session, {
		title: 'Save as a screencast',
		help:
			'It replays your keys so far, without the idle time. ' +
			'End the name in .gif, .svg or .cast, or in .png for this moment alone.',
		text: 'screencast.gif',
		isOffRecord: true,
		submit: (current, file) => ({...current, request: {kind: 'record', file, mayReplace: false}}),
	});

export const askToReplace = (session: Session, request: SaveRequest): Session =>
	openMenu(session, {
		title: `${printable(request.file)} exists`,
		isOffRecord: true,
		items: [
			{label: 'Keep it', choose: closeOverlay},
			{label: 'Save under another name', choose: request.kind === 'save' ? askToSave : askToRecord},
			{
				label: 'Replace it',
				choose: current => ({...current, request: {...request, mayReplace: true}}),
			},
		],
	});
