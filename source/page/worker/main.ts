import * as z from 'zod';
import type {FromWorker, ToWorker} from '../messages.js';
import {Simulator} from './simulator.js';

// zod would compile its checks with `new Function`, which the page's security policy forbids.
z.config({jitless: true});

const post = (message: FromWorker) => {
	globalThis.postMessage(message);
};

let simulator: Simulator | undefined;

/** Only the window can reach the browser's storage, so this keeps a copy. */
function start({contents, look, address, progress}: ToWorker & {kind: 'start'}): void {
	let stored = progress;
	const storage = {
		read: () => stored,
		write(text: string) {
			if (text !== stored) {
				stored = text;
				post({kind: 'progress', text});
			}
		},
	};
	simulator = new Simulator(contents, look, storage, post);
	simulator.goTo(address);
}

globalThis.addEventListener('message', ({data: message}: MessageEvent<ToWorker>) => {
	switch (message.kind) {
		case 'start': {
			start(message);
			break;
		}

		case 'input': {
			simulator!.receive(message.input);
			break;
		}

		case 'look': {
			simulator!.setLook(message.look);
			break;
		}

		case 'address': {
			simulator!.goTo(message.address);
			break;
		}

		case 'edit': {
			simulator!.edit(message.files);
			break;
		}

		case 'ping': {
			post({kind: 'pong'});
			break;
		}
	}
});
