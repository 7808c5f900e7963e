model_list:
  - model_name: small
    litellm_params:
      model: openai/small
      api_base: os.environ/UPSTREAM_URL
      api_key: os.environ/SERVER_KEY
general_settings:
  master_key: os.environ/SERVER_KEY
