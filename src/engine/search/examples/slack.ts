export const SLACK = {
  SEND_MESSAGE:
    'post a message in the channel; send a message to someone; tell the team; dm someone; ' +
    'let the channel know; ping someone; reply in the thread; announce it in the channel; ' +
    'notify the team in chat; say hello in the channel; share an update with the channel; ' +
    'message a colleague; ask someone a question; drop a note in the channel; write in the channel; ' +
    'send a direct message; put this in the channel; share a link in the channel; ' +
    'send the summary or results to the channel; nudge someone; thank someone in the channel; ' +
    'message someone privately; post the list to the channel; wish the team well',
  SEND_EPHEMERAL_MESSAGE:
    'send a message that only one person can see; whisper to someone in the channel; ' +
    'post a notice visible only to a user',
  UPDATES_A_SLACK_MESSAGE:
    'edit my message; fix a typo in what I posted; change the text of my last message; ' +
    'correct my post in the channel; the message has a mistake; reword the announcement',
  DELETES_A_MESSAGE_FROM_A_CHAT:
    'delete my message; remove the post from the channel; unsend what I just posted; ' +
    'take down a message',
  SCHEDULE_MESSAGE:
    'schedule a message; send a message later; post in the channel tomorrow morning; ' +
    'queue a message to go out at a set time; delay a post until monday; ' +
    'send it to the channel tonight at 9pm; line up a post for the channel for friday; ' +
    'dm someone at 9am tomorrow',
  LIST_SCHEDULED_MESSAGES: 'what messages are scheduled; show my queued posts; list pending messages',
  DELETE_SCHEDULED_MESSAGE: 'cancel the scheduled message; stop a queued post from going out',
  FETCH_CONVERSATION_HISTORY:
    'read the latest messages in the channel; what happened in the channel; catch me up on the channel; ' +
    'summarize the channel; what are people saying in the channel; show the chat history; ' +
    'get the last messages; what did I miss in the channel; read my dms with someone; ' +
    'what was posted in the channel today; what was discussed; anything new in the channel; ' +
    'scroll back through the channel; what was the last thing someone dmed me; ' +
    'give me a tldr of the channel this week',
  FETCH_MESSAGE_THREAD_FROM_A_CONVERSATION:
    'read the thread; get the replies to a message; summarize the thread; ' +
    'what did people answer in the thread; who replied to my post; what responses did my question get',
  RETRIEVE_MESSAGE_PERMALINK_URL: 'get a link to the message; copy the url of a post; link me to the message',
  SET_READ_CURSOR_IN_A_CONVERSATION: 'mark the channel as read; clear the unread badge of a channel',
  SEARCH_MESSAGES:
    'search for messages; find the message where someone mentioned it; did anyone talk about it; ' +
    'look for mentions across channels; where was it discussed; search the chat; what did someone say; ' +
    'find my mentions; search the history; was I tagged or mentioned anywhere; ' +
    'find the link that someone posted; what did someone write about a topic; find an old conversation',
  SEARCH_ALL: 'search files and messages; find a document that someone shared',
  ADD_REACTION_TO_AN_ITEM:
    'react with an emoji; add a thumbs up to the message; put a checkmark on the post; ' +
    'give the message a heart; like this message; thumbs up the latest message; ' +
    'acknowledge the post with an emoji',
  REMOVE_REACTION_FROM_ITEM: 'remove my reaction; take the emoji off the message; undo my thumbs up',
  FETCH_ITEM_REACTIONS:
    'who reacted to the message; how many reactions did the post get; count the emoji votes',
  LIST_CUSTOM_EMOJIS: 'what custom emojis do we have',
  PIN_ITEM: 'pin the message; pin this post to the channel',
  UNPIN_ITEM: 'unpin the message; remove the pin from the channel',
  LIST_PINNED_ITEMS: 'what is pinned in the channel; show pinned messages; list the pins',
  LIST_ALL_CHANNELS:
    'list all channels; what channels are there; show the public channels of our workspace; ' +
    'which channels exist',
  LIST_CONVERSATIONS: 'which channels am I in; list my dms; show the channels I belong to; my conversations',
  FIND_CHANNELS:
    'find a channel by name; is there a channel for a topic; look up the id of a channel; ' +
    'search channels',
  RETRIEVE_CONVERSATION_INFORMATION:
    'get details of the channel; what is the topic of the channel; when was the channel created; ' +
    'is the channel private',
  CREATE_CHANNEL:
    'create a channel; make a new private channel; start a channel for a project; ' +
    'open an incident channel; the team wants its own channel',
  RENAME_CONVERSATION:
    'rename the channel; change the name of a channel; call the channel something else instead',
  SET_THE_TOPIC_OF_A_CONVERSATION:
    'set the channel topic; change the topic of the channel; update the channel header',
  SET_CONVERSATION_PURPOSE: 'set the channel description; change the purpose of the channel',
  ARCHIVE_CONVERSATION: 'archive the channel; close an old channel; delete a channel',
  UNARCHIVE_CHANNEL: 'unarchive the channel; reopen an archived channel; bring back a channel',
  RETRIEVE_CONVERSATION_MEMBERS_LIST:
    'who is in the channel; list the members of the channel; how many people are in the channel',
  INVITE_USERS_TO_A_SLACK_CHANNEL:
    'add someone to the channel; invite people to the channel; bring a new hire into the channel; ' +
    'someone should be in the channel; give someone access to the channel; ' +
    'add the new designer or engineer to the channel',
  REMOVE_USER_FROM_CONVERSATION: 'remove someone from the channel; kick a user out of the channel',
  JOIN_AN_EXISTING_CONVERSATION: 'join the channel; add me to the channel; get the bot into a channel',
  LEAVE_CONVERSATION:
    'leave the channel; take me out of the channel; exit a channel; quit the channel; ' +
    'I no longer want to be in the channel',
  OPEN_DM: 'open a dm; start a group chat with several people; start a private conversation',
  CLOSE_DM: 'close the dm; hide a direct message',
  TEST_AUTH: 'who am I; which account is connected; check that the token works',
  FETCH_TEAM_INFO: 'what is our workspace called; get workspace info',
  LIST_ALL_USERS:
    'list everyone in the workspace; who is in our workspace; show all members; get the user directory; ' +
    'who works here; list all the people',
  FIND_USERS:
    "find a person by name; look up someone's user id; what is someone's handle; search for a coworker; " +
    "find someone; get someone's id",
  FIND_USER_BY_EMAIL_ADDRESS:
    'find the user with this email address; look up a user by email; which account belongs to recipient',
  RETRIEVE_DETAILED_USER_INFORMATION: 'who is this user id; what time zone is someone in; get info on a user',
  RETRIEVE_USER_PROFILE_INFORMATION:
    "show someone's profile; what is someone's status; what is their job title",
  SET_USER_PROFILE:
    'set my status; change my display name; clear my status; update my profile; ' +
    'change my status to away at lunch; show me as out sick or working remotely; ' +
    'set my status to on vacation or in a meeting',
  GET_USER_PRESENCE: 'is someone online; check whether someone is active; is someone around right now',
  SET_USER_PRESENCE: 'set me as away; appear offline; mark myself active',
  SET_DND_DURATION:
    'turn on do not disturb; snooze my notifications; mute notifications for an hour; silence alerts; ' +
    'pause notifications',
  END_SNOOZE: 'turn off do not disturb; resume my notifications; end the snooze; unmute notifications',
  RETRIEVE_CURRENT_USER_DND_STATUS: 'is do not disturb on; are my notifications paused',
  LIST_USER_GROUPS: 'what user groups are there',
  LIST_USER_GROUP_MEMBERS: 'who is in the user group',
  CREATE_USER_GROUP: 'make a user group; create a mention handle for a team',
  UPDATE_USER_GROUP_MEMBERS: 'add someone to the user group; change who is in the group',
  CREATE_A_REMINDER:
    'remind me; set a reminder; remind me tomorrow; remind me in an hour; remind someone every week; ' +
    'do not let me forget; ping me later',
  LIST_REMINDERS: 'what reminders do I have; show my reminders',
  DELETE_REMINDER: 'cancel the reminder; remove my reminder',
  UPLOAD_OR_CREATE_A_FILE_IN_SLACK:
    'upload a file to the channel; share a pdf in the channel; post a screenshot; send a file; ' +
    'share a code snippet; send the spreadsheet or report file to the channel; ' +
    'drop the log file in the channel; attach an image',
  DOWNLOAD_SLACK_FILE: 'download the file that was shared; read a file from the channel',
  LIST_FILES_WITH_FILTERS_IN_SLACK: 'what files were shared in the channel; list uploaded files',
  DELETE_FILE: 'delete the file I uploaded; remove a shared file from the channel',
  CREATE_CANVAS: 'write a canvas; make a canvas for the channel',
};
